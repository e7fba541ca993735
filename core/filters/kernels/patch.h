// Input loading for filters with a radius of 1 or 2. A work-item reads the whole neighbourhood of
// its quads into registers at once, and relies on the GPU's cache for pixels shared with other
// work-items.

enum { patch_width = quad_width + 4, patch_height = patch_rows + 4 };
enum Border { reflected, replicated };

// The neighbourhood that patch_at() loads. Its pixel (x, y) is at [radius][radius].
typedef struct {
  uint at[patch_height][patch_width];
} Patch;

DEVICE int within(int i, int length, enum Border border) {
  return border == replicated ? replicate(i, length) : reflect_101(i, length);
}

DEVICE Patch patch_at(Source source, int x, int y, int radius, int rows, enum Border border) {
  Patch patch;
  const bool is_whole = is_whole_quad(source.rows, source.width, x);
  int columns[patch_width];
#pragma unroll
  for (int i = 0; i < quad_width + 2 * radius; ++i) {
    const bool is_in_quad = i >= radius && i < radius + quad_width;
    columns[i] =
        is_whole && is_in_quad ? x - radius + i : within(x - radius + i, source.width, border);
  }
  GLOBAL const uint* starts[patch_height];
#pragma unroll
  for (int row = 0; row < rows + 2 * radius; ++row) {
    starts[row] = pixels_of(source.rows, within(y - radius + row, source.height, border));
  }
  if (is_whole) {
#pragma unroll
    for (int row = 0; row < rows + 2 * radius; ++row) {
      const Quad quad = as_quad(*(GLOBAL const uint4*)(starts[row] + x));
#pragma unroll
      for (int i = 0; i < quad_width + 2 * radius; ++i) {
        const bool is_in_quad = i >= radius && i < radius + quad_width;
        patch.at[row][i] = is_in_quad ? quad.pixel[(i - radius) & 3] : starts[row][columns[i]];
      }
    }
    return patch;
  }
#pragma unroll
  for (int row = 0; row < rows + 2 * radius; ++row) {
#pragma unroll
    for (int i = 0; i < quad_width + 2 * radius; ++i) {
      patch.at[row][i] = starts[row][columns[i]];
    }
  }
  return patch;
}
