// Pixelates the picture: each cell takes the colour at its centre. The simplest example.

// param cell 16 1 128

kernel void filter(global const uchar* src, int src_pitch, global uchar* dst, int dst_pitch,
                   int width, int height, int frame, float cell) {
  const int x = get_global_id(0);
  const int y = get_global_id(1);
  if (x >= width || y >= height) {
    return;
  }
  const int size = (int)cell;
  const int centre_x = min(x / size * size + size / 2, width - 1);
  const int centre_y = min(y / size * size + size / 2, height - 1);
  vstore4(vload4(centre_x, src + centre_y * src_pitch), x, dst + y * dst_pitch);
}
