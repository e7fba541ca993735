// Draws each magnified pixel's values inside it, and a grid between pixels. The values are read
// straight from the texture, so nothing is downloaded and they always match the frame shown.

uniform int dot_size;

// Digit glyphs of 5x7 dots, one byte per row, top row first.
const uvec2 font[10] = uvec2[10](
    uvec2(0x0e111111u, 0x11110e00u), uvec2(0x040c0404u, 0x04040e00u),
    uvec2(0x0e110102u, 0x04081f00u), uvec2(0x1e01010eu, 0x01011e00u),
    uvec2(0x02060a12u, 0x1f020200u), uvec2(0x1f101e01u, 0x01110e00u),
    uvec2(0x0608101eu, 0x11110e00u), uvec2(0x1f010204u, 0x08080800u),
    uvec2(0x0e11110eu, 0x11110e00u), uvec2(0x0e11110fu, 0x01020c00u));
const ivec2 advance = ivec2(6, 9);

// Whether the dot at `spot`, measured from the top left of a three-digit number, is part of a
// digit.
bool is_glyph_dot(int number, ivec2 spot) {
  int place = spot.x / advance.x;
  int unit = place == 0 ? 100 : place == 1 ? 10 : 1;
  int column = spot.x % advance.x;
  if (column > 4 || spot.y > 6 || (number < unit && unit > 1)) {
    return false;
  }
  uvec2 glyph = font[number / unit % 10];
  uint rows = spot.y < 4 ? glyph.x : glyph.y;
  return ((rows >> uint(24 - 8 * (spot.y % 4) + 4 - column)) & 1u) == 1u;
}

void main() {
  vec2 pixel = floor(position);
  vec2 within = (position - pixel) * pixel_size;
  vec4 value = value_at(pixel + 0.5);
  bool is_light = dot(shade(value), vec3(0.3, 0.6, 0.1)) > 0.47;
  colour = vec4(0.5, 0.5, 0.5, min(within.x, within.y) < 1.0 ? 0.4 : 0.0);

  ivec2 block = advance * ivec2(3, channel < 0 ? 3 : 1) - ivec2(1, 2);
  // The small offset avoids exact half-pixel positions, where rounding could double or drop a dot.
  vec2 margin = (pixel_size - vec2(block * dot_size)) / 2.0 + 0.013;
  ivec2 spot = ivec2(floor((within - margin) / float(dot_size)));
  if (any(lessThan(spot, ivec2(0))) || any(greaterThanEqual(spot, block))) {
    return;
  }
  int line = spot.y / advance.y;
  int level = int(value[channel < 0 ? line : channel] * 255.0 + 0.5);
  if (is_glyph_dot(level, ivec2(spot.x, spot.y % advance.y))) {
    vec3 tint = channel < 0 ? vec3(equal(ivec3(line), ivec3(0, 1, 2))) : vec3(is_light ? 0.0 : 1.0);
    colour = vec4(is_light ? tint * 0.3 : mix(vec3(0.8), vec3(1.0), tint), 1.0);
  }
}
