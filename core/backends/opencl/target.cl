// A kernel's output, which is a buffer or an image. A kernel declares TARGET_PARAMETERS first, and
// builds a Target from them with TARGET.

#define PLANE_PARAMETERS(name) global uchar *name, ulong name##_offset, int name##_pitch
#define ROWS(name) {name + name##_offset, name##_pitch}

#ifdef TARGET_IS_IMAGE

#define Target write_only image2d_t
#define TARGET_PARAMETERS Target target, int width, int height
#define TARGET target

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

#define Target Rows
#define TARGET_PARAMETERS PLANE_PARAMETERS(target), int width, int height
#define TARGET ((Rows)ROWS(target))
#define store store_in_rows

#endif
