// A separable 3x3 filter, which is too small to gain from a shared tile. Each work-item computes
// `narrow_rows` pixels of one column.

DEVICE Pixel weighted_three(Pixel before, Pixel middle, Pixel after, float side, float centre) {
#pragma unroll
  for (int c = 0; c < 4; ++c) {
    middle.at[c] = centre * middle.at[c] + side * before.at[c] + side * after.at[c];
  }
  return middle;
}

// `sample` and `channels` are compile-time constants after inlining, so that all loads are issued
// together.
DEVICE void blur_column(Target target, Operands in, int sample, int channels) {
  const Source source = in.source;
  const struct Storage known = {sample, channels, 0, 0};
  const int x = group_x() * group_width + local_x();
  const int top = (group_y() * group_height + local_y()) * narrow_rows;
  if (x >= source.width || top >= source.height) {
    return;
  }
  const int left = reflect_101(x - 1, source.width);
  const int right = reflect_101(x + 1, source.width);
  const int above = reflect_101(top - 1, source.height);
  const int past_last = reflect_101(source.height, source.height);
  const float side = in.table[0];
  const float centre = in.table[1];

  Pixel across[narrow_rows + 2];
#pragma unroll
  for (int i = 0; i < narrow_rows + 2; ++i) {
    const int y = i == 0 ? above : top + i - 1 < source.height ? top + i - 1 : past_last;
    across[i] = weighted_three(load_pixel(source.rows, known, left, y),
                               load_pixel(source.rows, known, x, y),
                               load_pixel(source.rows, known, right, y), side, centre);
  }
#pragma unroll
  for (int i = 0; i < narrow_rows; ++i) {
    if (top + i < source.height) {
      store(target, known, x, top + i,
            weighted_three(across[i], across[i + 1], across[i + 2], side, centre));
    }
  }
}

// The source and the target have the same working format.
DEVICE void narrow_blur(Target target, Operands in) {
  const struct Storage storage = in.source.storage;
  if (storage.sample == unorm16 && storage.channels == 4) {
    blur_column(target, in, unorm16, 4);
  } else if (storage.sample == unorm16) {
    blur_column(target, in, unorm16, 1);
  } else if (storage.channels == 4) {
    blur_column(target, in, single_float, 4);
  } else {
    blur_column(target, in, single_float, 1);
  }
}
