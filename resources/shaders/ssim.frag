// Colours each texel of a map by the SSIM of two textures in the 8x8 window around its place. The
// window and the constants are those of FFmpeg's ssim filter. STOPS is the length of the scale.

uniform sampler2D one;
uniform sampler2D other;
uniform vec2 map_size;
uniform int channel;      // the channel to compare, or -1 for luma
uniform vec2 range;       // the values that count as black and white
uniform float stops[STOPS];  // descending
uniform float colours[3 * STOPS];

out vec4 colour;

// The level as limited-range luma, in which nearly all video is stored and so measured.
float level_at(sampler2D picture, ivec2 texel) {
  vec4 value = texelFetch(picture, texel, 0);
  float level = channel < 0 ? dot(value.rgb, vec3(0.2126, 0.7152, 0.0722)) : value[max(channel, 0)];
  bool is_finite = (floatBitsToUint(level) & 0x7fffffffu) < 0x7f800000u;
  float share = is_finite ? (level - range[0]) / (range[1] - range[0]) : 0.0;
  return (16.0 + 219.0 * clamp(share, 0.0, 1.0)) / 255.0;
}

vec3 colour_of(int stop) {
  return vec3(colours[3 * stop], colours[3 * stop + 1], colours[3 * stop + 2]);
}

void main() {
  ivec2 size = textureSize(one, 0);
  ivec2 window = min(size, 8);
  ivec2 centre = ivec2(gl_FragCoord.xy * vec2(size) / map_size + 0.5);
  ivec2 first = clamp(centre - 4, ivec2(0), size - window);

  vec2 sums = vec2(0.0);
  float squares = 0.0;
  float squared_errors = 0.0;
  for (int y = 0; y < window.y; ++y) {
    for (int x = 0; x < window.x; ++x) {
      vec2 levels = vec2(level_at(one, first + ivec2(x, y)), level_at(other, first + ivec2(x, y)));
      sums += levels;
      squares += dot(levels, levels);
      squared_errors += (levels[0] - levels[1]) * (levels[0] - levels[1]);
    }
  }
  // Written as 1 less the error's share, so that equal windows give exactly 1.
  float count = float(window.x * window.y);
  vec2 means = sums / count;
  float offset = (means[0] - means[1]) * (means[0] - means[1]);
  float variances = squares / count - dot(means, means);
  float brightness = 1.0 - offset / (dot(means, means) + 0.0001 / 64.0);
  float structure = 1.0 - (squared_errors / count - offset) / (variances + 0.0009 * 63.0 / 64.0);
  float ssim = brightness * structure;

  vec3 shade = colour_of(0);
  for (int stop = 1; stop < STOPS; ++stop) {
    float share = (stops[stop - 1] - ssim) / (stops[stop - 1] - stops[stop]);
    shade = mix(shade, colour_of(stop), clamp(share, 0.0, 1.0));
  }
  colour = vec4(shade, 1.0);
}
