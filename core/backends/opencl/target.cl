// How the RGBA8 kernels write their target, and what they rank.

#define Ranked uint
#define least min_halves
#define greatest max_halves

#ifdef TARGET_IS_IMAGE

DEVICE void store(Target target, int width, int x, int y, Quad quad) {
#pragma unroll
  for (int i = 0; i < quad_width; ++i) {
    if (x + i < width) {
      // Written as separate channels, which is correct even if the driver stores RGBA8 as BGRA.
      const uint pixel = quad.pixel[i];
      const float4 levels = {level_of(pixel, 0), level_of(pixel, 1), level_of(pixel, 2),
                             level_of(pixel, 3)};
      write_imagef(target, (int2)(x + i, y), levels * (1.0f / 255.0f));
    }
  }
}

#else

#define store store_in_rows

#endif
