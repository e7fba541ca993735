// Runs the analyses in which work-items are independent. The CPU calls this in a loop.

// NOLINTBEGIN(modernize-*, *-missing-parentheses, *-literal-suffix): this is C

// `which` is a compile-time constant after inlining.
DEVICE void analyse_item(int which, GLOBAL uint* results, Source source, Rows other,
                         Components planes, struct FloatArguments a, int x, int y) {
  if (which == comparing_kernel) {
    compare_item(results, source.rows, other, a, x, y);
  } else if (which == thumbnail_kernel) {
    average_cell(results, planes, a, x, y);
  } else if (source.storage.sample == unorm8) {  // constants make the commonest format faster
    source.storage.sample = unorm8;
    source.storage.channels = 4;
    count_column(which, results, source, a, x, y);
  } else {
    count_column(which, results, source, a, x, y);
  }
}

// NOLINTEND(modernize-*, *-missing-parentheses, *-literal-suffix)
