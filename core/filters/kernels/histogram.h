// The histogram kernel. Each work-group counts into its own bins in local memory, laid out as a
// Histogram, and adds them to the global bins at the end.

DEVICE void count_quad(LOCAL uint* bins, Quad before, Quad after, int pixels) {
  for (int i = 0; i < quad_width; ++i) {
    for (int channel = 0; channel < 3 && i < pixels; ++channel) {
      const int was = (before.pixel[i] >> (8 * channel)) & 255;
      const int is = (after.pixel[i] >> (8 * channel)) & 255;
      add_atomically(bins + channel * 256 + is, 1u);
      add_atomically(bins + 3 * 256 + max(is - was, was - is), 1u);
    }
  }
}

// Counts one tile, and also copies `after` to the target.
DEVICE void count_tile(Target target, Source before, Source after, GLOBAL uint* bins,
                       LOCAL uint* own) {
  for (int bin = local_index(); bin < histogram_bins; bin += group_items) {
    own[bin] = 0;
  }
  wait_for_group();

  const int x = quad_x();
  const int top = quad_y(counted_rows);
  for (int y = top; y < min(top + counted_rows, after.height) && x < after.width; ++y) {
    const Quad quad = quad_at(after, x, y);
    count_quad(own, quad_at(before, x, y), quad, after.width - x);
    store(target, after.width, x, y, quad);
  }
  wait_for_group();

  for (int bin = local_index(); bin < histogram_bins; bin += group_items) {
    if (own[bin] > 0) {
      add_atomically(bins + bin, own[bin]);
    }
  }
}
