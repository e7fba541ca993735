// A stencil filter's access to the picture. core/backends/cpu/stencil.cpp has the CPU's version.

typedef struct {
  int x;
  int y;
  int width;
  int height;
  Rows rows;
} PixelContext;

DEVICE float level_at(PixelContext here, int right, int down, int channel) {
  GLOBAL const uint* row = pixels_of(here.rows, reflect_101(here.y + down, here.height));
  return level_of(row[reflect_101(here.x + right, here.width)], channel);
}
