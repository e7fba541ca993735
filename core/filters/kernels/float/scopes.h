// The waveform and the vectorscope, which count every pixel into a grid of bins, and the thumbnail.

// NOLINTBEGIN(modernize-*, *-missing-parentheses, *-literal-suffix): this is C

DEVICE float viewed_luma(struct Viewing viewing, float red, float green, float blue) {
  return green + viewing.red_share * (red - green) + viewing.blue_share * (blue - green);
}

// From 0 to 255. Values beyond the range get its ends.
DEVICE float scope_level(struct FloatArguments a, float value) {
  return lesser(greater((value - a.lowest_bin) * a.bins_per_unit, 0.0f), 255.0f);
}

// The bins are ordered by trace, then by column of the upright picture, and then by level.
DEVICE int waveform_bin(struct FloatArguments a, Pixel pixel, int trace, int x, int y) {
  const struct Viewing viewing = a.viewing;
  const float channel = trace == 0 ? pixel.at[0] : pixel.at[1];
  const float in_parade = trace == 2 ? pixel.at[2] : channel;
  if (viewing.traces == 1 ? is_nan(pixel.at[0]) || is_nan(pixel.at[1]) || is_nan(pixel.at[2])
                          : is_nan(in_parade)) {
    return -1;
  }
  const float level = viewing.traces == 1
                          ? viewed_luma(viewing, scope_level(a, pixel.at[0]),
                                        scope_level(a, pixel.at[1]), scope_level(a, pixel.at[2]))
                          : scope_level(a, in_parade);
  const int width = viewing.transposes != 0 ? a.height : a.width;
  const int across = viewing.transposes != 0 ? y : x;
  const int column = (viewing.flips_x != 0 ? width - 1 - across : across) * viewing.columns / width;
  return (trace * viewing.columns + column) * waveform_levels + to_int(level + 0.5f);
}

// The bins are ordered by Cr, and then by Cb.
DEVICE int vectorscope_bin(struct FloatArguments a, Pixel pixel) {
  if (is_nan(pixel.at[0]) || is_nan(pixel.at[1]) || is_nan(pixel.at[2])) {
    return -1;
  }
  const float red = scope_level(a, pixel.at[0]);
  const float blue = scope_level(a, pixel.at[2]);
  const float luma = viewed_luma(a.viewing, red, scope_level(a, pixel.at[1]), blue);
  const float radius = 0.5f * to_float(chroma_bins - 1);
  const float cb = (blue - luma) * (radius / 255.0f / (1.0f - a.viewing.blue_share));
  const float cr = (red - luma) * (radius / 255.0f / (1.0f - a.viewing.red_share));
  return to_int(cr + radius + 0.5f) * chroma_bins + to_int(cb + radius + 0.5f);
}

// Counts `scope_rows` pixels of column x for one trace. Neighbours often share a bin, and are then
// added together, because atomic additions to one address take turns.
DEVICE void count_column(int which, GLOBAL uint* results, Source source, struct FloatArguments a,
                         int x, int y) {
  const int trace = y % a.viewing.traces;
  const int top = y / a.viewing.traces * scope_rows;
  int run_bin = -1;
  uint run = 0u;
  for (int row = top; row < min(top + scope_rows, a.height); ++row) {
    const Pixel pixel = pixel_at(source, x, row);
    const int bin = which == waveform_kernel ? waveform_bin(a, pixel, trace, x, row)
                                             : vectorscope_bin(a, pixel);
    if (bin != run_bin) {
      add_to_word(results, run_bin, run);
      run_bin = bin;
      run = 0u;
    }
    run += bin >= 0 ? 1u : 0u;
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
