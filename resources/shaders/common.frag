// Prepended to each of the presenter's fragment shaders. With DIFFERENCE defined, they show the
// absolute difference between the picture and the original.

uniform sampler2D picture;
uniform sampler2D original;
uniform vec2 size;  // of the upright picture, in pixels
uniform vec2 first;  // the top-left visible pixel
uniform vec2 pixel_size;
uniform bool transposed;
uniform vec2 flipped;
uniform int channel;  // the channel to show, or -1 for all
uniform int gain;

#ifdef COMPUTE  // present.comp follows, sets these, and calls the fragment shader
vec2 position;
ivec2 device_pixel;
vec4 colour;
#define main shade_fragment
#else
in vec2 position;
out vec4 colour;
#define device_pixel ivec2(gl_FragCoord.xy)
#endif

// The texel that holds a place, which is in upright pixels, relative to `first`.
ivec2 stored_texel(vec2 place) {
  ivec2 upright = ivec2(abs(flipped * size - (first + place)));
  return transposed ? upright.yx : upright;
}

// Samples the picture with bilinear filtering. `place` is in upright pixels, relative to `first`.
vec4 value_at(vec2 place) {
  vec2 upright = abs(flipped - (first + place) / size);
  vec2 stored = transposed ? upright.yx : upright;
  vec4 value = textureLod(picture, stored, 0.0);
#ifdef DIFFERENCE
  value = abs(value - textureLod(original, stored, 0.0));
#endif
  return value;
}

// Moves a sample position towards the centre of its pixel, so that magnified pixels are blended
// only in the device pixel that straddles their edge. An axis that is reduced is unaffected.
vec2 sharpened(vec2 place) {
  vec2 seam = floor(place + 0.5);
  return seam + clamp((place - seam) * max(pixel_size, 1.0), -0.5, 0.5);
}

vec3 shade(vec4 value) {
#ifdef DIFFERENCE
  return min((channel < 0 ? value.rgb : vec3(value[max(channel, 0)])) * float(gain), 1.0);
#else
  ivec2 square = device_pixel >> 3;
  vec3 chequer = vec3(((square.x ^ square.y) & 1) == 0 ? 0.25 : 0.35);
  return channel < 0 ? mix(chequer, value.rgb, value.a) : vec3(value[max(channel, 0)]);
#endif
}
