// A separable filter of 3 or 5 taps, which is too small to gain from a shared tile. Each work-item
// computes NARROW_ROWS pixels of one column. A group's work-items all lie side by side, because
// memory is fastest when it is read in long runs.

// `radius`, `sample` and `channels` are compile-time constants after inlining, so that all loads
// are issued together.
DEVICE void blur_column(Target target, Operands in, int radius, int sample, int channels) {
  const Source source = in.source;
  const struct Storage known = {sample, channels, 0, 0};
  const int rows = NARROW_ROWS(radius, channels);
  const int x = group_x() * group_items + local_y() * group_width + local_x();
  const int top = group_y() * rows;
  if (x >= source.width) {
    return;
  }
  int columns[5];
  float weights[5];
#pragma unroll
  for (int tap = 0; tap <= 2 * radius; ++tap) {
    columns[tap] = reflect_101(x + tap - radius, source.width);
    weights[tap] = in.table[tap];
  }

  // Step through the rows, reversing direction at the top and bottom.
  int y = reflect_101(top - radius, source.height);
  int step = reflect_101(top - radius + 1, source.height) - y;
  const Pixel zero = {{0.0f, 0.0f, 0.0f, 0.0f}};
  Pixel across[NARROW_ROWS(2, 1) + 4];
#pragma unroll
  for (int i = 0; i < rows + 2 * radius; ++i) {
    across[i] = zero;
#pragma unroll
    for (int tap = 0; tap <= 2 * radius; ++tap) {
      across[i] =
          add_weighted(across[i], load_pixel(source.rows, known, columns[tap], y), weights[tap]);
    }
    y += step;
    step = y == 0 || y == source.height - 1 ? -step : step;
  }
#pragma unroll
  for (int i = 0; i < rows; ++i) {
    Pixel sum = zero;
#pragma unroll
    for (int tap = 0; tap <= 2 * radius; ++tap) {
      sum = add_weighted(sum, across[i + tap], weights[tap]);
    }
    if (top + i < source.height) {
      store(target, known, x, top + i, sum);
    }
  }
}

// The source and the target have the same working format. `radius` is a compile-time constant.
DEVICE void narrow_blur(Target target, Operands in, int radius) {
  const struct Storage storage = in.source.storage;
  if (storage.sample == unorm16 && storage.channels == 4) {
    blur_column(target, in, radius, unorm16, 4);
  } else if (storage.sample == unorm16) {
    blur_column(target, in, radius, unorm16, 1);
  } else if (storage.channels == 4) {
    blur_column(target, in, radius, single_float, 4);
  } else {
    blur_column(target, in, radius, single_float, 1);
  }
}
