// Darkens edges, for a comic-book look. Shows how to read neighbouring pixels at the border.

// param gain 4 0 16

__device__ float luma_at(const unsigned char* src, int pitch, int x, int y) {
  const uchar4 pixel = ((const uchar4*)(src + y * pitch))[x];
  return (0.299f * pixel.x + 0.587f * pixel.y + 0.114f * pixel.z) / 255;
}

extern "C" __global__ void filter(const unsigned char* src, int src_pitch, unsigned char* dst,
                                  int dst_pitch, int width, int height, int frame, float gain) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= width || y >= height) {
    return;
  }
  const float across =
      luma_at(src, src_pitch, min(x + 1, width - 1), y) - luma_at(src, src_pitch, max(x - 1, 0), y);
  const float down = luma_at(src, src_pitch, x, min(y + 1, height - 1)) -
                     luma_at(src, src_pitch, x, max(y - 1, 0));
  const float kept = fmaxf(1 - gain * hypotf(across, down), 0.0f);
  const uchar4 pixel = ((const uchar4*)(src + y * src_pitch))[x];
  ((uchar4*)(dst + y * dst_pitch))[x] =
      make_uchar4(pixel.x * kept, pixel.y * kept, pixel.z * kept, pixel.w);
}
