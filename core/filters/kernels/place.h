// What a formula sees of the picture. cpu/formula.cpp has the same for the CPU.

typedef struct {
  int x;
  int y;
  int width;
  int height;
  Rows rows;
} Place;

DEVICE float level_at(Place here, int right, int down, int channel) {
  GLOBAL const uint* row = pixels_of(here.rows, reflect_101(here.y + down, here.height));
  return level_of(row[reflect_101(here.x + right, here.width)], channel);
}
