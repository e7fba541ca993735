// Each work-group counts into bins of its own, laid out as a Histogram, and adds them up at the
// end.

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
