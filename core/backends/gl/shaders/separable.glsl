// Both passes of a blur, dilation or erosion in one shader, as in filters/kernels/separable.h. The
// radius is not a constant here, so that moving a slider compiles nothing.
//
// A work-group processes a tile of `run_size` rows. First each work-item filters one column,
// straight from the picture. Then each filters `run_size` pixels along a row, from shared memory.
//
// The working format's file defines load_texel, store_texel, values_of, texel_of and extreme_of.

// An odd pitch puts the rows of a column in different memory banks.
const int line_pitch = group_items + 1;
// Lines are read a run at a time, and so a little beyond their ends.
shared Texel line_tile[run_size * line_pitch + 2 * run_size];
const int most_mirrored_rows = 2 * largest_radius + 2 + run_size;
shared int mirrored_rows[most_mirrored_rows];
shared float line_weights[2 * largest_radius + 2];

vec4 with_tap(vec4 sum, vec4 values, float weight) {
  // The minimum is the negative of the negatives' maximum.
  return is_extremum ? extreme_of(sum, weight * values) : sum + weight * values;
}

// Filters a run. `line` is a column of the picture, or the run's first index in the tile.
//
// The window slides through a ring of registers, so each texel is read and unpacked once, and feeds
// every sum of the run. The first round only fills the ring.
void filter_run(bool is_in_tile, int line, int taps, float strength, out Texel results[run_size]) {
  vec4 sums[run_size];
  vec4 ring[run_size];
  FOR_RUN(i,
    sums[i] = vec4(is_extremum ? as_float(0xff800000u) : 0.0);
    ring[i] = vec4(0.0);
  )
  for (int read = 0; read - run_size + 1 < taps; read += run_size) {
    // All loads come first, so that their latencies overlap.
    Texel loaded[run_size];
    if (is_in_tile) {
      FOR_RUN(i, loaded[i] = line_tile[line + read + i];)
    } else {
      FOR_RUN(i, loaded[i] = load_texel(line, mirrored_rows[read + i]);)
    }
    FOR_RUN(newest,
      ring[newest] = values_of(loaded[newest]);
      int tap = read + newest - (run_size - 1);
      if (uint(tap) < uint(taps)) {
        float weight = is_extremum ? strength : line_weights[tap];
        FOR_RUN(i, sums[i] = with_tap(sums[i], ring[(newest + 1 + i) % run_size], weight);)
      }
    )
  }
  FOR_RUN(i, results[i] = texel_of(is_extremum ? strength * sums[i] : sums[i]);)
}

void run_separable() {
  FloatArguments a = arguments();
  int taps = 2 * a.radius + 1;
  int tile_width = (group_items - 2 * a.radius) & ~7;
  int left = group_x() * tile_width;
  int top = group_y() * run_size;
  int width = min(tile_width, a.width - left);
  int item = item_in_group();

  if (item < most_mirrored_rows) {
    mirrored_rows[item] = reflect_101(top - a.radius + item, a.height);
  }
  if (!is_extremum && item < taps) {
    line_weights[item] = as_float(table_words[item]);
  }
  wait_for_group();

  // The passes are a loop because that halves the code, and with it the time to compile.
  int column = reflect_101(left - a.radius + item, a.width);
  int run_left = item & -run_size;
  for (int pass_number = 0; pass_number < 2; ++pass_number) {
    bool is_in_tile = pass_number > 0;
    bool has_run = is_in_tile ? run_left < width : item < width + 2 * a.radius;
    int first = is_in_tile ? (item - run_left) * line_pitch + run_left : item;
    Texel results[run_size];
    if (has_run) {
      filter_run(is_in_tile, is_in_tile ? first : column, taps, a.strength, results);
    }
    wait_for_group();
    if (has_run) {
      int stride = is_in_tile ? 1 : line_pitch;
      FOR_RUN(i, line_tile[first + i * stride] = results[i];)
    }
    wait_for_group();
  }

  // The results have gone back through the tile, so that writes are coalesced too.
  if (item < width) {
    int rows = min(run_size, a.height - top);
    for (int row = 0; row < rows; ++row) {
      store_texel(left + item, top + row, line_tile[row * line_pitch + item]);
    }
  }
}
