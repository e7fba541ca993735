// Downscales with a tent filter whose radius is one device pixel, so that fine detail causes no
// shimmer or moire. Mipmaps would cost an extra pass over every frame, and blur more.

#ifdef DIFFERENCE
const float pixels_per_tap = 1.0;  // averaging first would cancel differences out
#else
const float pixels_per_tap = 2.0;  // one bilinear tap weights two pixels
#endif

// Returns the position and weight of one tap along an axis. The tap covers `pixels_per_tap` pixels,
// the first of which is centred at `from`.
vec2 tap(float from, float centre, float radius) {
  vec2 weights = max(1.0 - abs(vec2(from, from + 1.0) - centre) / radius, 0.0);
  weights.y *= pixels_per_tap - 1.0;
  float both = weights.x + weights.y;
  return vec2(from + weights.y / max(both, 1e-6), both);
}

void main() {
  vec2 radius = clamp(1.0 / pixel_size, 1.0, 64.0);
  vec2 centre = sharpened(position);
  vec2 from = floor(centre - radius + 0.5) + 0.5;
  ivec2 taps = ivec2(ceil(2.0 * radius / pixels_per_tap));

  vec4 sum = vec4(0.0);
  float total = 0.0;
  for (int y = 0; y < taps.y; ++y) {
    vec2 down = tap(from.y + float(y) * pixels_per_tap, centre.y, radius.y);
    for (int x = 0; x < taps.x; ++x) {
      vec2 across = tap(from.x + float(x) * pixels_per_tap, centre.x, radius.x);
      sum += value_at(vec2(across.x, down.x)) * (across.y * down.y);
      total += across.y * down.y;
    }
  }
  colour = vec4(shade(sum / total), 1.0);
}
