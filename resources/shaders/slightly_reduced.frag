// The tent filter of reduced.frag for scales down to 50%, where two taps per axis are enough. There
// is no loop, so each axis's weights are computed once.
void main() {
  vec2 slope = min(pixel_size, 1.0);
  vec2 centre = sharpened(position);
  vec2 from = floor(centre - 1.0 / slope + 0.5) + 0.5;

  vec4 across = max(1.0 - abs(from.x - centre.x + vec4(0.0, 1.0, 2.0, 3.0)) * slope.x, 0.0);
  vec4 down = max(1.0 - abs(from.y - centre.y + vec4(0.0, 1.0, 2.0, 3.0)) * slope.y, 0.0);
  vec2 first_pair = vec2(across[0] + across[1], down[0] + down[1]);
  vec2 second_pair = vec2(across[2] + across[3], down[2] + down[3]);
  vec2 a = from + vec2(across[1], down[1]) / first_pair;
  vec2 b = from + 2.0 + vec2(across[3], down[3]) / max(second_pair, 1e-6);
  vec2 share = second_pair / (first_pair + second_pair);

  vec4 upper = mix(value_at(a), value_at(vec2(b.x, a.y)), share.x);
  vec4 lower = mix(value_at(vec2(a.x, b.y)), value_at(b), share.x);
  colour = vec4(shade(mix(upper, lower, share.y)), 1.0);
}
