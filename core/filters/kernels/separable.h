// Runs both passes of a separable filter in one kernel, so that the picture is read and written
// once.
//
// A work-group processes a tile of `run_length` rows. First each work-item filters one column,
// straight from the picture, so that reads are coalesced. Then each filters a run of pixels along a
// row, from local memory. The columns at either side are a halo, which is only input to the row
// pass.

enum {
  // One quad of padding per row, to avoid local memory bank conflicts.
  tile_pitch = group_items / quad_width + 1,
  tile_quads = run_length * tile_pitch,
};

enum LineKind { blurring, averaging, dilating };

typedef struct {
  enum LineKind kind;  // a compile-time constant
  uint flip;           // for dilating
  struct Taps taps;    // for blurring
} LineFilter;

DEVICE void filter_line(uint* line, int radius, LineFilter filter) {
  if (filter.kind == blurring) {
    blur_line(line, radius, &filter.taps);
  } else if (filter.kind == averaging) {
    average_line(line, radius);
  } else {
    dilate_line(line, radius, filter.flip);
  }
}

DEVICE void read_column(uint* line, Source source, int x, int top, int length) {
  const Rows column = {source.rows.start + reflect_101(x, source.width) * sizeof(uint),
                       source.rows.pitch};
  if (top >= 0 && top + length <= source.height) {
    const Rows from_top = {row_of(column, top), column.pitch};
#pragma unroll
    for (int i = 0; i < length; ++i) {
      line[i] = *pixels_of(from_top, i);
    }
    return;
  }
  // The column crosses a border: step through the rows, reversing direction at the top and bottom.
  int y = reflect_101(top, source.height);
  int step = reflect_101(top + 1, source.height) - y;
#pragma unroll
  for (int i = 0; i < length; ++i) {
    line[i] = *pixels_of(column, y);
    y += step;
    step = y == 0 || y == source.height - 1 ? -step : step;
  }
}

// The reflected border is also correct for dilate and erode: it repeats only pixels that are
// already in the window.
DEVICE void separable_tile(Target target, Source source, int radius, LineFilter filter,
                           LOCAL uint4* tile) {
  const int halo = (radius + halo_unit - 1) / halo_unit * halo_unit;
  const int left = group_x() * (group_items - 2 * halo);
  const int top = group_y() * run_length;
  const int width = min(group_items - 2 * halo, source.width - left);
  const int item = local_index();
  uint line[longest_line];

  if (item < (width + run_length - 1) / run_length * run_length + 2 * halo) {
    read_column(line, source, left - halo + item, top - radius, run_length + 2 * radius);
    filter_line(line, radius, filter);
#pragma unroll
    for (int row = 0; row < run_length; ++row) {
      ((LOCAL uint*)(tile + row * tile_pitch))[item] = line[row];
    }
  }
  wait_for_group();

  const int run_start = item / run_length * run_length;
  LOCAL uint4* run = tile + item % run_length * tile_pitch + run_start / quad_width;
  if (run_start < width) {
#pragma unroll
    for (int i = 0; i < run_length + 2 * radius; ++i) {
      const int column = halo - radius + i;
      line[i] = as_quad(run[column / quad_width]).pixel[column % quad_width];
    }
    filter_line(line, radius, filter);
  }
  wait_for_group();

  // Pass the results back through the tile, so that writes are coalesced too.
  if (run_start < width) {
#pragma unroll
    for (int i = 0; i < run_length; i += quad_width) {
      const uint4 quad = {line[i], line[i + 1], line[i + 2], line[i + 3]};
      run[i / quad_width] = quad;
    }
  }
  wait_for_group();

  const int quads_across = group_items / quad_width;
  const int x = item % quads_across * quad_width;
#pragma unroll
  for (int i = 0; i < run_length; i += quad_width) {
    const int row = i + item / quads_across;
    if (x < width && top + row < source.height) {
      store(target, source.width, left + x, top + row,
            as_quad(tile[row * tile_pitch + x / quad_width]));
    }
  }
}
