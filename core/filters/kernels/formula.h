// Any filter of filters/formulas. Its `number` is a constant by the time that this is inlined.

DEVICE void formula_tile(Target target, Source source, int number, struct FormulaValues values) {
  const int x = quad_x();
  const int y = quad_y(1);
  if (x >= source.width || y >= source.height) {
    return;
  }
  Quad quad = quad_at(source, x, y);
#pragma unroll
  for (int i = 0; i < quad_width; ++i) {
    const Place here = {min(x + i, source.width - 1), y, source.width, source.height, source.rows};
    quad.pixel[i] =
        pack(formula_level(number, here, 0, values.at), formula_level(number, here, 1, values.at),
             formula_level(number, here, 2, values.at), quad.pixel[i]);
  }
  store(target, source.width, x, y, quad);
}
