// Changes an image's size: by the taps from core/filters/resampling.cpp, which also reorient it, or
// by whole blocks, for the pixelate filter.

// NOLINTBEGIN(modernize-*, *-missing-parentheses, *-literal-suffix, *-enum-size): this is C

DEVICE Pixel resampled_pixel(Source source, struct FloatArguments a, GLOBAL const struct Tap* taps,
                             int column, int row) {
  const int first_across = column * a.taps.per_column;
  const int first_down = a.resampled_width * a.taps.per_column + row * a.taps.per_row;
  Pixel sum = {{0.0f, 0.0f, 0.0f, 0.0f}};
  for (int j = 0; j < a.taps.per_row; ++j) {
    for (int i = 0; i < a.taps.per_column; ++i) {
      const struct Tap across = taps[first_across + i];
      const struct Tap down = taps[first_down + j];
      const float weight = across.weight * down.weight;
      if (weight != 0.0f) {  // a padding tap must not spread NaN
        sum = add_weighted(sum,
                           a.taps.transposes != 0 ? pixel_at(source, down.index, across.index)
                                                  : pixel_at(source, across.index, down.index),
                           weight);
      }
    }
  }
  return sum;
}

enum { pixels_per_batch = 8 };

// The mean of `count` pixels from (x, y), in steps of (right, down). A GPU issues the loads of a
// batch together, and a sum of batches rounds less than one long sum.
DEVICE Pixel mean_of_line(Rows rows, struct Storage storage, int x, int y, int right, int down,
                          int count) {
  const float share = 1.0f / to_float(count);
  const Pixel zero = {{0.0f, 0.0f, 0.0f, 0.0f}};
  Pixel mean = zero;
  int done = 0;
#pragma unroll 1
  for (; done + pixels_per_batch <= count; done += pixels_per_batch) {
    Pixel batch = zero;
#pragma unroll
    for (int i = 0; i < pixels_per_batch; ++i) {
      batch = add_weighted(
          batch, load_pixel(rows, storage, x + (done + i) * right, y + (done + i) * down), share);
    }
    mean = add_weighted(mean, batch, 1.0f);
  }
#pragma unroll 1
  for (; done < count; ++done) {
    mean = add_weighted(mean, load_pixel(rows, storage, x + done * right, y + done * down), share);
  }
  return mean;
}

// The mean of the part of a block that is inside the image. The block is one pixel wide or high.
DEVICE Pixel block_mean(Source source, struct Blocks blocks, int column, int row) {
  const int x = max(column * blocks.width - blocks.left, 0);
  const int y = max(row * blocks.height - blocks.top, 0);
  const int across = min((column + 1) * blocks.width - blocks.left, source.width) - x;
  const int rows = min((row + 1) * blocks.height - blocks.top, source.height) - y;
  const int down = blocks.height > 1 ? 1 : 0;
  // The commonest formats are constants here, which leaves no branch between a batch's loads.
  const struct Storage bytes = {unorm8, 4, 0, 0};
  const struct Storage floats = {single_float, 4, 0, 0};
  if (source.storage.channels == 4 && source.storage.sample == unorm8) {
    return mean_of_line(source.rows, bytes, x, y, 1 - down, down, across * rows);
  }
  if (source.storage.channels == 4 && source.storage.sample == single_float) {
    return mean_of_line(source.rows, floats, x, y, 1 - down, down, across * rows);
  }
  return mean_of_line(source.rows, source.storage, x, y, 1 - down, down, across * rows);
}

DEVICE Pixel enlarged_pixel(Source source, struct Blocks blocks, int x, int y) {
  return pixel_at(source, (x + blocks.left) / blocks.width, (y + blocks.top) / blocks.height);
}

// NOLINTEND(modernize-*, *-missing-parentheses, *-literal-suffix, *-enum-size)
