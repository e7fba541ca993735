// Darkens edges, for a comic-book look. Shows how to read neighbouring pixels at the border.

// param gain 4 0 16

float luma_at(global const uchar* src, int pitch, int x, int y) {
  const uchar4 pixel = vload4(x, src + y * pitch);
  return (0.299f * pixel.x + 0.587f * pixel.y + 0.114f * pixel.z) / 255;
}

kernel void filter(global const uchar* src, int src_pitch, global uchar* dst, int dst_pitch,
                   int width, int height, int frame, float gain) {
  const int x = get_global_id(0);
  const int y = get_global_id(1);
  if (x >= width || y >= height) {
    return;
  }
  const float across =
      luma_at(src, src_pitch, min(x + 1, width - 1), y) - luma_at(src, src_pitch, max(x - 1, 0), y);
  const float down = luma_at(src, src_pitch, x, min(y + 1, height - 1)) -
                     luma_at(src, src_pitch, x, max(y - 1, 0));
  const float kept = fmax(1 - gain * hypot(across, down), 0.0f);
  const float4 pixel = convert_float4(vload4(x, src + y * src_pitch));
  vstore4(convert_uchar4(pixel * (float4)(kept, kept, kept, 1.0f)), x, dst + y * dst_pitch);
}
