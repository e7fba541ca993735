// A motion-adaptive deinterlacer for one plane, by the method of FFmpeg's bwdif.
//
// The rows of one field are kept. Each missing sample is interpolated from its column, and then
// limited to the values that the motion around it allows. Where nothing moves, that leaves the
// other field's own sample. The weights are those of bwdif, which takes them from Weston's
// three-field filter.

// NOLINTBEGIN(modernize-*, *-missing-parentheses, *-literal-suffix): this is C

// One column of a plane, centred on a missing sample.
typedef struct {
  int sample;  // a Sample
  int x;
  int rows[9];     // from four above to four below, mirrored at the plane's edges
  float to_codes;  // removes an integer's unused low bits
} Column;

DEVICE Column column_at(int sample, struct FloatArguments a, int x, int y) {
  Column column = {
      sample, x, {0, 0, 0, 0, 0, 0, 0, 0, 0}, as_float((uint)(127 - a.source.shift) << 23)};
#pragma unroll
  for (int i = 0; i < 9; ++i) {
    column.rows[i] = reflect_101(y + i - 4, a.height);
  }
  return column;
}

DEVICE float code_in(Rows frame, Column column, int down) {
  return sample_at(frame, column.sample, column.x, column.rows[4 + down]) * column.to_codes;
}

// The sum of the two samples that lie `distance` rows above and below.
DEVICE float pair_in(Rows frame, Column column, int distance) {
  return code_in(frame, column, -distance) + code_in(frame, column, distance);
}

// Rounds integer codes down, so that noise of one code does not count as motion.
DEVICE float half_of(float sum, Column column) {
  return column.sample <= unorm16 ? to_float(to_int(sum) >> 1) : 0.5f * sum;
}

DEVICE float within_field(Rows current, Column column) {
  return (5077 * pair_in(current, column, 1) - 981 * pair_in(current, column, 3)) * (1.0f / 8192);
}

// `earlier` and `later` are the frames that hold the missing field, just before and after the time
// of the kept field. One of them is `current`.
DEVICE float across_fields(Rows previous, Rows current, Rows next, Rows earlier, Rows later,
                           Column column) {
  const float above = code_in(current, column, -1);
  const float below = code_in(current, column, 1);
  const float before = code_in(earlier, column, 0);
  const float after = code_in(later, column, 0);
  const float woven = half_of(before + after, column);

  const float change = fabsf(after - before);
  const float arriving =
      fabsf(code_in(previous, column, -1) - above) + fabsf(code_in(previous, column, 1) - below);
  const float leaving =
      fabsf(code_in(next, column, -1) - above) + fabsf(code_in(next, column, 1) - below);
  const float motion = half_of(greater(change, greater(arriving, leaving)), column);

  // If weaving would leave a comb, the limit widens by the height of its teeth.
  const float two_above = code_in(earlier, column, -2) + code_in(later, column, -2);
  const float two_below = code_in(earlier, column, 2) + code_in(later, column, 2);
  const float upper_tooth = half_of(two_above, column) - above;
  const float lower_tooth = half_of(two_below, column) - below;
  const float bright_comb =
      lesser(woven - greater(above, below), greater(upper_tooth, lower_tooth));
  const float dark_comb = lesser(lesser(above, below) - woven, -lesser(upper_tooth, lower_tooth));
  const float limit = motion > 0.0f ? greater(motion, greater(bright_comb, dark_comb)) : 0.0f;

  // At an edge that is stronger than the motion, the other field adds the high frequencies.
  const float low = 4309 * (above + below) - 213 * pair_in(current, column, 3);
  const float high = 5570 * (before + after) - 3801 * (two_above + two_below) +
                     1016 * (pair_in(earlier, column, 4) + pair_in(later, column, 4));
  const float smooth = within_field(current, column);
  const float estimate =
      fabsf(above - below) > change ? (low + 0.25f * high) * (1.0f / 8192) : smooth;
  return is_nan(woven) ? woven : lesser(greater(estimate, woven - limit), woven + limit);
}

// The missing sample at the column's centre, in stored units.
DEVICE float missing_sample(Rows previous, Rows current, Rows next, Column column,
                            struct FloatArguments a) {
  const bool is_second = a.field.is_second != 0;
  const float code = a.field.has_other_field == 0
                         ? within_field(current, column)
                         : across_fields(previous, current, next, is_second ? current : previous,
                                         is_second ? next : current, column);
  const float limited = column.sample <= unorm16 ? lesser(code, a.highest_code) : code;
  return limited * as_float((uint)(127 + a.source.shift) << 23);
}

// The progressive picture's sample at (x, y), as a fraction of full scale.
DEVICE float deinterlaced_sample(Rows previous, Rows current, Rows next, struct FloatArguments a,
                                 int x, int y) {
  const Column column = column_at(a.source.sample, a, x, y);
  const float stored = (y & 1) == a.field.kept_parity
                           ? sample_at(current, a.source.sample, x, y)
                           : missing_sample(previous, current, next, column, a);
  return stored * unit_of(a.source.sample);
}

// NOLINTEND(modernize-*, *-missing-parentheses, *-literal-suffix)
