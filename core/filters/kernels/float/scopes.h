// The waveform and the vectorscope, which count every pixel into a grid of bins, and the thumbnail.

// NOLINTBEGIN(modernize-*, *-missing-parentheses, *-literal-suffix): this is C

DEVICE float viewed_luma(struct Viewing viewing, float red, float green, float blue) {
  return green + viewing.red_share * (red - green) + viewing.blue_share * (blue - green);
}

// From 0 to 255. Values beyond the range get its ends, and NaN becomes -1.
DEVICE float scope_level(Source source, struct FloatArguments a, int channel, int x, int y) {
  const struct Storage storage = source.storage;
  const int index = x * storage.channels + (storage.channels > 1 ? channel : 0);
  const float stored = sample_at(source.rows, storage.sample, index, y);
  if (storage.sample == unorm8) {
    return stored;
  }
  const float level = (stored * unit_of(storage.sample) - a.lowest_bin) * a.bins_per_unit;
  return is_nan(stored) ? -1.0f : lesser(greater(level, 0.0f), 255.0f);
}

// A waveform's bins are ordered by trace, then by column of the upright picture, and then by level.
DEVICE int first_bin_of_column(struct FloatArguments a, int trace, int x, int y) {
  const struct Viewing viewing = a.viewing;
  const int width = viewing.transposes != 0 ? a.height : a.width;
  const int across = viewing.transposes != 0 ? y : x;
  const int column = (viewing.flips_x != 0 ? width - 1 - across : across) * viewing.columns / width;
  return (trace * viewing.columns + column) * waveform_levels;
}

// The vectorscope's bins are ordered by Cr, and then by Cb.
DEVICE int chroma_bin(struct Viewing viewing, float red, float blue, float luma) {
  const float radius = 0.5f * to_float(chroma_bins - 1);
  const float cb = (blue - luma) * (radius / 255.0f / (1.0f - viewing.blue_share));
  const float cr = (red - luma) * (radius / 255.0f / (1.0f - viewing.red_share));
  return to_int(cr + radius + 0.5f) * chroma_bins + to_int(cb + radius + 0.5f);
}

// A pixel's level in a waveform's trace, or its bin in the vectorscope. Negative for NaN.
DEVICE int scope_bin(int which, Source source, struct FloatArguments a, int trace, int x, int y) {
  if (which == waveform_kernel && a.viewing.traces > 1) {
    const float level = scope_level(source, a, trace, x, y);
    return level < 0.0f ? -1 : to_int(level + 0.5f);
  }
  const float red = scope_level(source, a, 0, x, y);
  const float green = scope_level(source, a, 1, x, y);
  const float blue = scope_level(source, a, 2, x, y);
  if (source.storage.sample != unorm8 && lesser(red, lesser(green, blue)) < 0.0f) {
    return -1;
  }
  const float luma = viewed_luma(a.viewing, red, green, blue);
  return which == waveform_kernel ? to_int(luma + 0.5f) : chroma_bin(a.viewing, red, blue, luma);
}

// Counts `scope_rows` pixels of column x for one trace. On a GPU, neighbours that share a bin are
// added together, because atomic additions to one address take turns.
DEVICE void count_column(int which, GLOBAL uint* results, Source source, struct FloatArguments a,
                         int x, int y) {
  const int trace = y % a.viewing.traces;
  const int top = y / a.viewing.traces * scope_rows;
  int first_bin = 0;
  int run_bin = 0;
  uint run = 0u;
  for (int row = top; row < min(top + scope_rows, a.height); ++row) {
    if (which == waveform_kernel && (row == top || a.viewing.transposes != 0)) {
      first_bin = first_bin_of_column(a, trace, x, row);
    }
    const int bin = scope_bin(which, source, a, trace, x, row);
    if (bin >= 0) {
#ifndef ON_CPU  // on a CPU, this branch would cost more than the addition that it saves
      if (first_bin + bin != run_bin)
#endif
      {
        add_to_word(results, run_bin, run);
        run_bin = first_bin + bin;
        run = 0u;
      }
      ++run;
    }
  }
  add_to_word(results, run_bin, run);
}

DEVICE float luma_in_planes(Components planes, struct FloatArguments a, int x, int y) {
  const struct Storage storage = a.planes.storage;
  if (a.planes.kind == packed_pixels) {
    const Pixel pixel = in_channel_order(load_pixel(planes.y, storage, x, y), storage);
    return viewed_luma(a.viewing, pixel.at[0], pixel.at[1], pixel.at[2]);
  }
  float luma = sample_at(planes.y, storage.sample, x, y);
  if (a.planes.kind == gbr_planes) {
    luma = viewed_luma(a.viewing, sample_at(planes.v, storage.sample, x, y), luma,
                       sample_at(planes.u, storage.sample, x, y));
  }
  return luma * a.planes.scale + a.planes.lift;
}

// The evenly spaced pixels that stand for a thumbnail's cell, along one axis.
typedef struct {
  int first;
  int pixels;
  int taps;
} CellSide;

DEVICE CellSide cell_side(int cell, int pixels) {
  const int first = cell * pixels / thumbnail_side;
  const int covered = max((cell + 1) * pixels / thumbnail_side - first, 1);
  const CellSide side = {first, covered, min(covered, (int)thumbnail_taps)};
  return side;
}

DEVICE int cell_tap(CellSide side, int tap, int flips, int pixels) {
  const int place = side.first + (2 * tap + 1) * side.pixels / (2 * side.taps);
  return flips != 0 ? pixels - 1 - place : place;
}

// Writes a float: what every so many rows of a cell contribute to its mean.
DEVICE void average_cell(GLOBAL uint* results, Components planes, struct FloatArguments a, int x,
                         int y) {
  const bool transposes = a.viewing.transposes != 0;
  const int width = transposes ? a.height : a.width;
  const int height = transposes ? a.width : a.height;
  const CellSide across = cell_side(x, width);
  const CellSide down = cell_side(y / thumbnail_parts, height);
  float sum = 0.0f;
  for (int j = y % thumbnail_parts; j < down.taps; j += thumbnail_parts) {
    const int row = cell_tap(down, j, a.viewing.flips_y, height);
    for (int i = 0; i < across.taps; ++i) {
      const int column = cell_tap(across, i, a.viewing.flips_x, width);
      const float luma =
          luma_in_planes(planes, a, transposes ? row : column, transposes ? column : row);
      sum += is_finite(luma) ? luma / to_float(across.taps * down.taps) : 0.0f;
    }
  }
  add_to_word(results, y * thumbnail_side + x, as_uint(sum));
}

// NOLINTEND(modernize-*, *-missing-parentheses, *-literal-suffix)
