// The 3x3 and 5x5 median filters. A work-group loads its pixels into a tile, one channel after
// another, and each work-item computes `median_rows` pixels of one column. As in NumPy, the median
// of a window that holds NaN is NaN.

enum {
  median_pitch = group_width + 4,
  median_channel = median_pitch * ((int)group_height * median_rows + 4),
  median_tile_floats = 4 * median_channel,
};

// `size` is a compile-time constant.
DEVICE void median_tile(Target target, Source source, struct Storage storage, int size,
                        LOCAL float* tile) {
  const int left = group_x() * group_width;
  const int top = group_y() * group_height * median_rows;
  const int columns = group_width + size - 1;
  const int channels = source.storage.channels;

  // All loads come first, so that their latencies overlap.
  enum { rounds = (median_channel + group_items - 1) / group_items };
  const int count = columns * (group_height * median_rows + size - 1);
  const int item = local_y() * group_width + local_x();
  Pixel loaded[rounds];
#define LOAD_TILE(SAMPLE, CHANNELS)                                                            \
  _Pragma("unroll") for (int round = 0; round < rounds; ++round) {                             \
    const struct Storage known = {SAMPLE, CHANNELS, 0, 0};                                     \
    const int i = min(round * group_items + item, count - 1);                                  \
    loaded[round] =                                                                            \
        load_pixel(source.rows, known, replicate(left - size / 2 + i % columns, source.width), \
                   replicate(top - size / 2 + i / columns, source.height));                    \
  }
  if (source.storage.sample == unorm16 && channels == 4) {
    LOAD_TILE(unorm16, 4)
  } else if (source.storage.sample == unorm16) {
    LOAD_TILE(unorm16, 1)
  } else if (channels == 4) {
    LOAD_TILE(single_float, 4)
  } else {
    LOAD_TILE(single_float, 1)
  }
#undef LOAD_TILE
#pragma unroll
  for (int round = 0; round < rounds; ++round) {
    const int i = round * group_items + item;
#pragma unroll
    for (int channel = 0; channel < 4; ++channel) {
      if (i < count && channel < channels) {
        tile[channel * median_channel + i / columns * median_pitch + i % columns] =
            loaded[round].at[channel];
      }
    }
  }
  wait_for_group();

  Pixel medians[median_rows];
#pragma unroll
  for (int channel = 0; channel < 4; ++channel) {
    LOCAL const float* corner =
        tile + channel * median_channel + local_y() * median_rows * median_pitch + local_x();
#pragma unroll
    for (int row = 0; row < median_rows; ++row) {
      medians[row].at[channel] = 1.0f;
    }
    if (channel < channels) {
      float lines[median_rows + 4][5];
      uint lines_with_nan = 0;  // one bit for each
#pragma unroll
      for (int y = 0; y < median_rows + size - 1; ++y) {
        float magnitude = 0.0f;
#pragma unroll
        for (int x = 0; x < size; ++x) {
          lines[y][x] = corner[y * median_pitch + x];
          magnitude += fabsf(lines[y][x]);
        }
        lines_with_nan |= (magnitude != magnitude ? 1u : 0u) << y;
        sort(lines[y], size);
      }
#pragma unroll
      for (int row = 0; row < median_rows; ++row) {
        const float median = median_of(lines + row, size);
        const bool has_nan = (lines_with_nan >> row & ((1u << size) - 1)) != 0;
        medians[row].at[channel] = has_nan ? as_float(0x7fc00000u) : median;
      }
    }
  }
#pragma unroll
  for (int row = 0; row < median_rows; ++row) {
    const int y = top + local_y() * median_rows + row;
    if (left + local_x() < source.width && y < source.height) {
      store(target, storage, left + local_x(), y, medians[row]);
    }
  }
}
