// Waves that travel down the picture. Shows how to animate with the frame number.

// param depth 8 0 64
// param wavelength 96 8 512

kernel void filter(global const uchar* src, int src_pitch, global uchar* dst, int dst_pitch,
                   int width, int height, int frame, float depth, float wavelength) {
  const int x = get_global_id(0);
  const int y = get_global_id(1);
  if (x >= width || y >= height) {
    return;
  }
  const float shifted = x + depth * sinpi(2 * (y - 2.0f * frame) / wavelength);
  const float from = clamp(shifted, 0.0f, width - 1.0f);
  global const uchar* row = src + y * src_pitch;
  const float4 left = convert_float4(vload4((int)from, row));
  const float4 right = convert_float4(vload4(min((int)from + 1, width - 1), row));
  vstore4(convert_uchar4(mix(left, right, from - floor(from)) + 0.5f), x, dst + y * dst_pitch);
}
