// Runs both passes of a separable filter in one kernel, as ../separable.h does, but for any radius
// and Storage. The window has exactly the filter's size, so NaN spreads no further than that.
//
// A tile holds `run_length` rows, and in each row the channels one after another. First each
// work-item filters columns of samples from the picture. Then each filters runs along a row of the
// tile, in place.

enum {
  // The padding puts the channels of a pixel, and the rows of a column, in different memory banks.
  padded_window = window_samples + 32,
  window_pitch = padded_window + 1,
  window_tile = run_length * window_pitch,
};

// The samples that one work-item filters: a row of the tile if `in_tile` is a compile-time true,
// and otherwise a column of the picture.
typedef struct {
  bool in_tile;
  LOCAL const float* row;
  Source source;
  int index;  // of the column's sample within a row
  int top;
  bool is_inside;  // the column crosses neither the top nor the bottom of the picture
} Line;

// Reads `count` samples, and at most `most`, in stored units.
DEVICE void read_line(float* samples, Line line, int first, int count, int most) {
  if (line.in_tile) {
#pragma unroll
    for (int i = 0; i < most; ++i) {
      samples[i] = i < count ? line.row[first + i] : 0.0f;
    }
    return;
  }
  const Rows rows = line.source.rows;
  const int sample = line.source.storage.sample;
  // Nothing depends on a load until all are issued, so their latencies overlap.
  uint words[run_length];
#pragma unroll
  for (int i = 0; i < most; ++i) {
    words[i] = 0;
  }
  if (line.is_inside && sample == unorm16) {
    const Rows column = {row_of(rows, line.top + first) + 2 * line.index, rows.pitch};
#pragma unroll
    for (int i = 0; i < most; ++i) {
      if (i < count) {
        words[i] = *(GLOBAL const ushort*)row_of(column, i);
      }
    }
  } else if (line.is_inside && sample == single_float) {
    const Rows column = {row_of(rows, line.top + first) + 4 * line.index, rows.pitch};
#pragma unroll
    for (int i = 0; i < most; ++i) {
      if (i < count) {
        words[i] = *(GLOBAL const uint*)row_of(column, i);
      }
    }
  } else {
    // Step through the rows, reversing direction at the top and bottom.
    int y = reflect_101(line.top + first, line.source.height);
    int step = reflect_101(line.top + first + 1, line.source.height) - y;
#pragma unroll
    for (int i = 0; i < most; ++i) {
      GLOBAL const uchar* row = row_of(rows, y);
      if (sample == unorm8) {
        words[i] = row[line.index];
      } else {
        words[i] = sample == unorm16 ? ((GLOBAL const ushort*)row)[line.index]
                                     : ((GLOBAL const uint*)row)[line.index];
      }
      y += step;
      step = y == 0 || y == line.source.height - 1 ? -step : step;
    }
  }
  // An integer becomes the mantissa of the float 2^23, which is then subtracted.
  const uint bias = sample == single_float ? 0u : 0x4b000000u;
#pragma unroll
  for (int i = 0; i < most; ++i) {
    samples[i] = as_float(words[i] | bias) - as_float(bias);
  }
}

// Computes `run_length` results. The window slides through registers, `run_length` taps at a time.
DEVICE void filter_run(float* results, Line line, int which, struct FloatArguments a,
                       GLOBAL const float* weights) {
  const int size = 2 * a.radius + 1;
  float window[2 * run_length - 1];
  read_line(window, line, 0, run_length - 1, run_length - 1);
#pragma unroll
  for (int i = 0; i < run_length; ++i) {
    results[i] = which == weighting_kernel ? 0.0f : as_float(0xff800000u);
  }
#pragma unroll 1
  for (int first = 0; first < size; first += run_length) {
    read_line(window + run_length - 1, line, first + run_length - 1, size - first, run_length);
#pragma unroll
    for (int tap = 0; tap < run_length; ++tap) {
      if (first + tap < size) {
        const float weight = which == weighting_kernel ? weights[first + tap] : a.strength;
#pragma unroll
        for (int i = 0; i < run_length; ++i) {
          const float term = weight * window[i + tap];
          if (which == weighting_kernel) {
            results[i] += term;
          } else {  // the minimum is the negative of the negatives' maximum
            results[i] = term > results[i] || term != term ? term : results[i];
          }
        }
      }
    }
#pragma unroll
    for (int i = 0; i < run_length - 1; ++i) {
      window[i] = window[i + run_length];
    }
  }
  if (which == extremum_kernel) {
#pragma unroll
    for (int i = 0; i < run_length; ++i) {
      results[i] *= a.strength;
    }
  }
}

DEVICE void separable_tile(int which, Target target, Operands in, struct FloatArguments a,
                           LOCAL float* tile) {
  const Source source = in.source;
  const int channels = source.storage.channels;
  const int channel_bits = channels >> 1;  // of 1, 2 or 4 channels
  const int channel_pitch = padded_window >> channel_bits;
  const int tile_width =
      ((window_samples >> channel_bits) - 2 * a.radius) / run_length * run_length;
  const int left = group_x() * tile_width;
  const int top = group_y() * run_length;
  const int width = min(tile_width, source.width - left);
  const int runs = (width + run_length - 1) / run_length;
  const int item = local_y() * group_width + local_x();
  float results[run_length];

  const bool is_inside = top >= a.radius && top + run_length + a.radius <= source.height;
#pragma unroll 1
  for (int i = item; i < (runs * run_length + 2 * a.radius) << channel_bits; i += group_items) {
    const int column = i >> channel_bits;
    const int channel = i & (channels - 1);
    const int index =
        (reflect_101(left - a.radius + column, source.width) << channel_bits) + channel;
    const Line line = {false, tile, source, index, top - a.radius, is_inside};
    filter_run(results, line, which, a, in.table);
#pragma unroll
    for (int row = 0; row < run_length; ++row) {
      tile[row * window_pitch + channel * channel_pitch + column] = results[row];
    }
  }
  wait_for_group();

  // A run reads only from its own start onwards, so a later round's input is not overwritten.
#pragma unroll 1
  for (int first = 0; first < window_samples / run_length; first += group_items / run_length) {
    const int run = first + item / run_length;
    const bool is_active = run < runs << channel_bits;
    LOCAL float* start = tile + item % run_length * window_pitch + run / runs * channel_pitch +
                         run % runs * run_length;
    if (is_active) {
      const Line line = {true, start, source, 0, 0, true};
      filter_run(results, line, which, a, in.table);
    }
    wait_for_group();
    if (is_active) {
#pragma unroll
      for (int i = 0; i < run_length; ++i) {
        start[i] = results[i];
      }
    }
  }
  wait_for_group();

  const float unit = unit_of(source.storage.sample);
  for (int row = local_y(); row < min(run_length, source.height - top); row += group_height) {
    for (int x = local_x(); x < width; x += group_width) {
      Pixel pixel;
#pragma unroll
      for (int channel = 0; channel < 4; ++channel) {
        pixel.at[channel] = channel < channels
                                ? tile[row * window_pitch + channel * channel_pitch + x] * unit
                                : 1.0f;
      }
      store(target, a.target, left + x, top + row, pixel);
    }
  }
}
