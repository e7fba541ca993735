// Pixelates the picture: each cell takes the colour at its centre. The simplest example.

// param cell 16 1 128

extern "C" __global__ void filter(const unsigned char* src, int src_pitch, unsigned char* dst,
                                  int dst_pitch, int width, int height, int frame, float cell) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= width || y >= height) {
    return;
  }
  const int size = (int)cell;
  const int centre_x = min(x / size * size + size / 2, width - 1);
  const int centre_y = min(y / size * size + size / 2, height - 1);
  ((uchar4*)(dst + y * dst_pitch))[x] = ((const uchar4*)(src + centre_y * src_pitch))[centre_x];
}
