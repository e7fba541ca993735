// The 3x3 Sobel and sharpen filters. Both keep alpha.

// `around` holds one channel's 3x3 neighbourhood, from biased_level(). The sums go by columns, so
// that the compiler can share them between neighbouring pixels.
DEVICE float sobel_level(float around[3][3], float gain) {
  float smoothed[3];
  float slope[3];
#pragma unroll
  for (int x = 0; x < 3; ++x) {
    smoothed[x] = around[0][x] + around[2][x] + 2.0f * around[1][x];
    slope[x] = around[2][x] - around[0][x];
  }
  const float across = smoothed[2] - smoothed[0];
  const float down = slope[0] + slope[2] + 2.0f * slope[1];
  return gain * approx_sqrt(across * across + down * down);
}

DEVICE float sharpened_level(float around[3][3], float amount) {
  const float neighbours = around[0][1] + around[2][1] + around[1][0] + around[1][2];
  return around[1][1] - 32768.0f + amount * (4.0f * around[1][1] - neighbours);
}

DEVICE void edges_tile(Target target, Source source, enum EdgeFilter filter, float strength) {
  const int x = quad_x();
  const int y = quad_y(patch_rows);
  if (x >= source.width || y >= source.height) {
    return;
  }
  const Patch patch = patch_at(source, x, y, 1, patch_rows, reflected);
#pragma unroll
  for (int row = 0; row < patch_rows; ++row) {
    Quad quad;
#pragma unroll
    for (int i = 0; i < quad_width; ++i) {
      float levels[3];
#pragma unroll
      for (int channel = 0; channel < 3; ++channel) {
        float around[3][3];
#pragma unroll
        for (int k = 0; k < 9; ++k) {
          around[k / 3][k % 3] = biased_level(patch.at[row + k / 3][i + k % 3], channel);
        }
        levels[channel] = filter == sobel_edges ? sobel_level(around, strength)
                                                : sharpened_level(around, strength);
      }
      quad.pixel[i] = pack(levels[0], levels[1], levels[2], patch.at[row + 1][i + 1]);
    }
    if (y + row < source.height) {
      store(target, source.width, x, y + row, quad);
    }
  }
}
