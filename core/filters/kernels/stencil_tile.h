// Runs one of the filters in stencils.h. `number` is a compile-time constant after inlining.

DEVICE void stencil_tile(Target target, Source source, int number, struct StencilValues values) {
  const int x = quad_x();
  const int y = quad_y(1);
  if (x >= source.width || y >= source.height) {
    return;
  }
  Quad quad = quad_at(source, x, y);
#pragma unroll
  for (int i = 0; i < quad_width; ++i) {
    const PixelContext here = {min(x + i, source.width - 1), y, source.width, source.height,
                               source.rows};
    quad.pixel[i] =
        pack(stencil_level(number, here, 0, values.at), stencil_level(number, here, 1, values.at),
             stencil_level(number, here, 2, values.at), quad.pixel[i]);
  }
  store(target, source.width, x, y, quad);
}
