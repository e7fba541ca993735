// Scales and reorients in one pass, with the taps from core/filters/resampling.cpp.

// NOLINTBEGIN(modernize-*, *-missing-parentheses, *-literal-suffix): this is C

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

// NOLINTEND(modernize-*, *-missing-parentheses, *-literal-suffix)
