// Scales and reorients in one pass, with the taps from core/filters/resampling.cpp.

DEVICE uint resampled_pixel(Rows source, struct TapLayout layout, GLOBAL const struct Tap* across,
                            GLOBAL const struct Tap* down) {
  float sums[4] = {0.0f, 0.0f, 0.0f, 0.0f};
  for (int j = 0; j < layout.per_row; ++j) {
    for (int i = 0; i < layout.per_column; ++i) {
      const int x = across[i].index;
      const int y = down[j].index;
      const uint pixel = layout.transposes ? pixels_of(source, x)[y] : pixels_of(source, y)[x];
      const float weight = across[i].weight * down[j].weight;
#pragma unroll
      for (int channel = 0; channel < 4; ++channel) {
        sums[channel] += weight * level_of(pixel, channel);
      }
    }
  }
  return pack(sums[0], sums[1], sums[2], round_to_low_byte(sums[3]) << 24);
}

DEVICE void resample_tile(Target target, int width, int height, Rows source,
                          struct TapLayout layout, GLOBAL const struct Tap* taps) {
  const int x = quad_x();
  const int y = quad_y(1);
  if (x >= width || y >= height) {
    return;
  }
  GLOBAL const struct Tap* down = taps + width * layout.per_column + y * layout.per_row;
  Quad quad;
#pragma unroll
  for (int i = 0; i < quad_width; ++i) {
    quad.pixel[i] =
        resampled_pixel(source, layout, taps + min(x + i, width - 1) * layout.per_column, down);
  }
  store(target, width, x, y, quad);
}
