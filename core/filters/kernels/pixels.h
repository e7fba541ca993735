// The maths in this folder is written once, in what CUDA and OpenCL C have in common. Each API's
// prelude comes first and supplies:
//
//   DEVICE                     a function's qualifiers
//   GLOBAL, CONSTANT, LOCAL    address spaces
//   uchar, ushort, uint        and float4, with +, - and multiplication by a float
//   rgba(r, g, b, a)           a float4
//   unpack(pixel), pack(rgba)  between RGBA8 in a uint and 0 to 255; pack rounds and saturates
//   to_float(sample)           exact up to 16 bits
//   to_int(value)              rounds towards zero
//   add_atomically(sum, more)  on a uint
//
// Functions return pixels and leave storing them to the API's kernel, which knows the target.

typedef struct {
  GLOBAL const uchar* start;
  int pitch;
} Rows;

typedef struct {
  Rows rows;
  int width;
  int height;
} Source;

// Neighbours in one row. Those beyond the right edge hold anything and are never stored.
typedef struct {
  uint pixel[quad_width];
} Quad;

DEVICE GLOBAL const uchar* row_of(Rows rows, int y) {
  return rows.start + (size_t)y * rows.pitch;
}

DEVICE uint pixel_at(Source source, int x, int y) {
  return ((GLOBAL const uint*)row_of(source.rows, y))[x];
}

DEVICE Quad quad_at(Source source, int x, int y) {
  Quad quad;
#pragma unroll
  for (int i = 0; i < quad_width; ++i) {
    quad.pixel[i] = pixel_at(source, min(x + i, source.width - 1), y);
  }
  return quad;
}

// BORDER_REFLECT_101. It bounces more than once where the picture is smaller than the kernel.
DEVICE int reflect_101(int i, int length) {
  while ((uint)i >= (uint)length) {
    if (length == 1) {
      return 0;
    }
    i = i < 0 ? -i : 2 * (length - 1) - i;
  }
  return i;
}
