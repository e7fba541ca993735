// The histogram, range, mean and change of a picture. Each of `measuring_groups` work-groups takes
// every so many rows, and the host merges their figures.

enum { measuring_floats = (int)measure_count * group_items };

// Also copies the source to the target.
DEVICE void measure_rows(Target target, Operands in, struct FloatArguments a,
                         GLOBAL struct Measurements* results, LOCAL float* of_items,
                         LOCAL uint* own_bins) {
  const int item = local_y() * group_width + local_x();
  for (int bin = item; bin < histogram_bins; bin += group_items) {
    own_bins[bin] = 0;
  }
  wait_for_group();

  float figures[measure_count];
#pragma unroll
  for (int measure = 0; measure < measure_count; ++measure) {
    figures[measure] = initial_figure(measure);
  }
  for (int y = group_x(); y < a.height; y += measuring_groups) {
    for (int x = item; x < a.width; x += group_items) {
      const Pixel pixel = pixel_at(in.source, x, y);
      int bins[3];
      measure_pixel(figures, bins, load_pixel(in.other, a.other, x, y), pixel, a);
#pragma unroll
      for (int c = 0; c < 3; ++c) {
        if (bins[c] >= 0) {
          add_atomically(own_bins + bins[c], 1u);
        }
      }
      store(target, a.target, x, y, pixel);
    }
  }
#pragma unroll
  for (int measure = 0; measure < measure_count; ++measure) {
    of_items[item * measure_count + measure] = figures[measure];
  }
  wait_for_group();

  if (item < measure_count) {
    float figure = initial_figure(item);
    for (int other = 0; other < group_items; ++other) {
      figure = merged_figure(item, figure, of_items[other * measure_count + item]);
    }
    results->of_group[group_x()][item] = figure;
  }
  for (int bin = item; bin < histogram_bins; bin += group_items) {
    if (own_bins[bin] > 0) {
      add_atomically(results->bins + bin, own_bins[bin]);
    }
  }
}
