// Waves that travel down the picture. Shows how to animate with the frame number.

// param depth 8 0 64
// param wavelength 96 8 512

extern "C" __global__ void filter(const unsigned char* src, int src_pitch, unsigned char* dst,
                                  int dst_pitch, int width, int height, int frame, float depth,
                                  float wavelength) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= width || y >= height) {
    return;
  }
  const float shifted = x + depth * sinpif(2 * (y - 2.0f * frame) / wavelength);
  const float from = fminf(fmaxf(shifted, 0.0f), width - 1.0f);
  const uchar4* row = (const uchar4*)(src + y * src_pitch);
  const uchar4 left = row[(int)from];
  const uchar4 right = row[min((int)from + 1, width - 1)];
  const auto mix = [&](float a, float b) { return a + (b - a) * (from - floorf(from)) + 0.5f; };
  ((uchar4*)(dst + y * dst_pitch))[x] = make_uchar4(mix(left.x, right.x), mix(left.y, right.y),
                                                    mix(left.z, right.z), mix(left.w, right.w));
}
