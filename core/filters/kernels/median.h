// The 3x3 and 5x5 median filters, which rank two channels at once.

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
