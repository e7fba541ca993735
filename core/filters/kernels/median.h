// The 3x3 and 5x5 median filters, as sorting networks that work on two channels at once.
//
// After sorting the columns and then the rows, the median is on the anti-diagonal (3x3), or on that
// or one of the two diagonals beside it (5x5). Neighbouring pixels share the sorted columns, and
// the compiler drops comparisons whose results are unused.

DEVICE void order(uint* values, int low, int high) {
  const uint least = min_halves(values[low], values[high]);
  values[high] = max_halves(values[low], values[high]);
  values[low] = least;
}

// Sorts `count` values, where `count` is 3 or 5.
DEVICE void sort(uint* values, int count) {
  order(values, 0, 1);
  if (count == 5) {
    order(values, 3, 4);
    order(values, 2, 4);
    order(values, 2, 3);
    order(values, 1, 4);
    order(values, 0, 3);
  }
  order(values, 0, 2);
  if (count == 5) {
    order(values, 1, 3);
  }
  order(values, 1, 2);
}

// The median of a window whose `columns` are already sorted.
DEVICE uint median_of(uint columns[][5], int size) {
  uint rows[5][5];
#pragma unroll
  for (int y = 0; y < size; ++y) {
#pragma unroll
    for (int x = 0; x < size; ++x) {
      rows[y][x] = columns[x][y];
    }
    sort(rows[y], size);
  }
  uint diagonal[5];
#pragma unroll
  for (int y = 0; y < size; ++y) {
    diagonal[y] = rows[y][size - 1 - y];
  }
  sort(diagonal, size);
  if (size == 3) {
    return diagonal[1];
  }
  uint finalists[5] = {
      max_halves(max_halves(rows[0][3], rows[1][2]), max_halves(rows[2][1], rows[3][0])),
      diagonal[2],
      min_halves(min_halves(rows[1][4], rows[2][3]), min_halves(rows[3][2], rows[4][1]))};
  sort(finalists, 3);
  return finalists[1];
}

DEVICE Quad median_quad(const Patch* patch, int top, int size) {
  uint medians[2][quad_width];
#pragma unroll
  for (int which = 0; which < 2; ++which) {
    uint columns[patch_width][5];
#pragma unroll
    for (int x = 0; x < quad_width + size - 1; ++x) {
#pragma unroll
      for (int y = 0; y < size; ++y) {
        columns[x][y] = half_of(patch->at[top + y][x], which);
      }
      sort(columns[x], size);
    }
#pragma unroll
    for (int i = 0; i < quad_width; ++i) {
      medians[which][i] = median_of(columns + i, size);
    }
  }
  Quad quad;
#pragma unroll
  for (int i = 0; i < quad_width; ++i) {
    quad.pixel[i] = join_halves(medians[0][i], medians[1][i]);
  }
  return quad;
}

DEVICE void median_tile(Target target, Source source, int radius) {
  const int rows = radius == 1 ? patch_rows : 1;
  const int x = quad_x();
  const int y = quad_y(rows);
  if (x >= source.width || y >= source.height) {
    return;
  }
  const Patch patch = patch_at(source, x, y, radius, rows, replicated);
#pragma unroll
  for (int row = 0; row < rows; ++row) {
    if (y + row < source.height) {
      store(target, source.width, x, y + row, median_quad(&patch, row, 2 * radius + 1));
    }
  }
}
