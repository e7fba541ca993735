// The sorting networks of the 3x3 and 5x5 median filters. The including file defines the type
// `Ranked`, and `least` and `greatest` of two such values.
//
// After sorting the columns and then the rows, the median is on the anti-diagonal (3x3), or on that
// or one of the two diagonals beside it (5x5). Neighbouring pixels share the sorted columns, and
// the compiler drops comparisons whose results are unused.

DEVICE void order(Ranked* values, int low, int high) {
  const Ranked lower = least(values[low], values[high]);
  values[high] = greatest(values[low], values[high]);
  values[low] = lower;
}

// Sorts `count` values, where `count` is 3 or 5.
DEVICE void sort(Ranked* values, int count) {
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
DEVICE Ranked median_of(Ranked columns[][5], int size) {
  Ranked rows[5][5];
#pragma unroll
  for (int y = 0; y < size; ++y) {
#pragma unroll
    for (int x = 0; x < size; ++x) {
      rows[y][x] = columns[x][y];
    }
    sort(rows[y], size);
  }
  Ranked diagonal[5];
#pragma unroll
  for (int y = 0; y < size; ++y) {
    diagonal[y] = rows[y][size - 1 - y];
  }
  sort(diagonal, size);
  if (size == 3) {
    return diagonal[1];
  }
  Ranked finalists[5];
  finalists[0] = greatest(greatest(rows[0][3], rows[1][2]), greatest(rows[2][1], rows[3][0]));
  finalists[1] = diagonal[2];
  finalists[2] = least(least(rows[1][4], rows[2][3]), least(rows[3][2], rows[4][1]));
  sort(finalists, 3);
  return finalists[1];
}
