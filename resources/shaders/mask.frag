// Colours a mask, with premultiplied alpha. `values` is the mask, and takes the picture's place in
// the uniforms of common.frag.

uniform sampler2D palette;  // `named_count` colours for the first values, then the repeating ones
uniform int named_count;
uniform int cycle_length;
uniform int full_scale;
uniform bool is_soft;

const float opacity = 0.5;

vec3 colour_of(int label) {
  int entry = label < named_count ? label : named_count + label % cycle_length;
  int width = textureSize(palette, 0).x;
  return texelFetch(palette, ivec2(entry % width, entry / width), 0).rgb;
}

void main() {
  ivec2 stored = min(stored_texel(position), textureSize(values, 0) - 1);
  float value = texelFetch(values, stored, 0).r;
  float strength = clamp(value, 0.0, 1.0);
  int label = 1;
  if (!is_soft) {
    label = int(clamp(roundEven(value * float(full_scale)), 0.0, 16777216.0));
    if (value > 16777216.0) {  // such floats lie far apart, but their bits do not
      label = floatBitsToInt(value);
    }
    strength = label > 0 ? 1.0 : 0.0;
  }
  colour = is_nan(value) ? vec4(0.0) : vec4(colour_of(label), 1.0) * strength * opacity;
}
