// Between RGBA and the other interleaved 8-bit layouts: BGR, RGB, BGRA and, as a target, grey.

// The bytes of four pixels, each in the low bytes of a word.
DEVICE Quad packed_quad_at(Source source, int channels, int x, int y) {
  if (channels == 4) {
    return quad_at(source, x, y);
  }
  GLOBAL const uchar* row = row_of(source.rows, y);
  Quad quad;
  if (x + quad_width <= source.width && (uint)(size_t)row % sizeof(uint) == 0) {
    GLOBAL const uint* words = (GLOBAL const uint*)(row + 3 * x);
    const uint first = words[0];
    const uint second = words[1];
    const uint third = words[2];
    quad.pixel[0] = first;
    quad.pixel[1] = permute(first, second, 0x0543u);
    quad.pixel[2] = permute(second, third, 0x0432u);
    quad.pixel[3] = third >> 8;
    return quad;
  }
#pragma unroll
  for (int i = 0; i < quad_width; ++i) {
    GLOBAL const uchar* bytes = row + 3 * min(x + i, source.width - 1);
    quad.pixel[i] = join(bytes[0], bytes[1], bytes[2], 0u);
  }
  return quad;
}

DEVICE uint with_red_and_blue_swapped(uint pixel) {
  return permute(pixel, 0u, 0x3012u);
}

DEVICE void from_packed_tile(Target target, Source source, struct Packing packing,
                             PointOpArgs point_args, LOCAL struct ColourStep* steps) {
  Quad quad = packed_quad_at(source, packing.channels, quad_x(), min(quad_y(1), source.height - 1));
  const uint alpha = packing.channels == 4 ? 0u : 0xff000000u;
#pragma unroll
  for (int i = 0; i < quad_width; ++i) {
    const uint pixel = quad.pixel[i] | alpha;
    quad.pixel[i] = packing.is_blue_first ? with_red_and_blue_swapped(pixel) : pixel;
  }
  apply_point_op_and_store(target, source.width, source.height, quad, point_args, steps);
}

// Each work-item writes one pixel, so no byte beyond the end of a row is touched.
DEVICE void to_packed_pixel(Rows target, Source source, struct Packing packing) {
  const int x = group_x() * group_width + local_x();
  const int y = group_y() * group_height + local_y();
  if (x >= source.width || y >= source.height) {
    return;
  }
  const uint rgba = pixels_of(source.rows, y)[x];
  GLOBAL uchar* bytes = row_of(target, y) + x * packing.channels;
  if (packing.channels == 1) {
    bytes[0] = (uchar)luma_of(rgba & 255u, rgba >> 8 & 255u, rgba >> 16 & 255u);
    return;
  }
  const uint pixel = packing.is_blue_first ? with_red_and_blue_swapped(rgba) : rgba;
  for (int channel = 0; channel < packing.channels; ++channel) {
    bytes[channel] = (uchar)(pixel >> 8 * channel);
  }
}
