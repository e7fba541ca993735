// The kernels in this folder are written once, in what CUDA and OpenCL C have in common. Each API's
// prelude comes first and supplies:
//
//   DEVICE                     a function's qualifiers; it is always inlined
//   GLOBAL, LOCAL              address spaces
//   uchar, ushort, uint        and uint4
//   group_x(), group_y()       the work-group's place
//   local_x(), local_y()       the work-item's place in it
//   wait_for_group()           a barrier for local memory
//   add_atomically(sum, more)  on a uint
//   as_float(), as_uint()      the same bits
//   to_float(sample)           exact up to 16 bits
//   to_int(value)              rounds towards zero
//   saturate(value)            clamps from 0 to 1
//   rough_sqrt(), rough_exp2() good to a few units in the last place
//   permute(a, b, selector)    each hex digit picks a byte, from a's lowest (0) to b's highest (7)
//   min_halves(), max_halves() of two unsigned 16-bit numbers at once
//   add_byte_distances(a, b, sum)
//
// After this file it supplies `Target` and `store(target, width, x, y, quad)`, which clips to the
// width.
//
// A `radius` is a constant by the time that it is inlined, so the loops unroll and the arrays live
// in registers.

typedef struct {
  GLOBAL uchar* start;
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

// Where a work-item's quads begin, if it has `rows` of them.
DEVICE int quad_x(void) {
  return (group_x() * group_width + local_x()) * quad_width;
}

DEVICE int quad_y(int rows) {
  return (group_y() * group_height + local_y()) * rows;
}

DEVICE int local_index(void) {
  return local_y() * group_width + local_x();
}

DEVICE Quad as_quad(uint4 vector) {
  const Quad quad = {{vector.x, vector.y, vector.z, vector.w}};
  return quad;
}

DEVICE uint4 as_vector(Quad quad) {
  const uint4 vector = {quad.pixel[0], quad.pixel[1], quad.pixel[2], quad.pixel[3]};
  return vector;
}

DEVICE GLOBAL uchar* row_of(Rows rows, int y) {
  return rows.start + (long)y * rows.pitch;
}

DEVICE GLOBAL uint* pixels_of(Rows rows, int y) {
  return (GLOBAL uint*)row_of(rows, y);
}

// Whether a quad can move as one 16-byte word.
DEVICE bool is_whole_quad(Rows rows, int width, int x) {
  return x + quad_width <= width && ((uint)(size_t)rows.start | rows.pitch) % sizeof(uint4) == 0;
}

DEVICE Quad quad_at(Source source, int x, int y) {
  GLOBAL const uint* row = pixels_of(source.rows, y);
  if (is_whole_quad(source.rows, source.width, x)) {
    return as_quad(*(GLOBAL const uint4*)(row + x));
  }
  Quad quad;
#pragma unroll
  for (int i = 0; i < quad_width; ++i) {
    quad.pixel[i] = row[min(x + i, source.width - 1)];
  }
  return quad;
}

DEVICE void store_in_rows(Rows rows, int width, int x, int y, Quad quad) {
  GLOBAL uint* out = pixels_of(rows, y) + x;
  if (is_whole_quad(rows, width, x)) {
    *(GLOBAL uint4*)out = as_vector(quad);
    return;
  }
#pragma unroll
  for (int i = 0; i < quad_width; ++i) {
    if (x + i < width) {
      out[i] = quad.pixel[i];
    }
  }
}

// BORDER_REFLECT_101. It bounces more than once where the picture is smaller than the kernel.
DEVICE int reflect_101(int i, int length) {
  while ((uint)i >= (uint)length) {
    i = i < 0 ? -i : max(2 * (length - 1), 1) - i;
  }
  return i;
}

// Conversion instructions run at a fraction of the rate of the others, so these do without.

// 32768 plus a channel's level, in one instruction: the level is that float's second byte.
// Differences lose the offset, and weights that add up to 1 keep it.
DEVICE float raised_level(uint pixel, int channel) {
  return as_float(permute(pixel, 0x47000000u, 0x7404u | channel << 4));
}

DEVICE float level_of(uint pixel, int channel) {
  return raised_level(pixel, channel) - 32768.0f;
}

// The low bits of the float 2^23 + n are the integer n, so an addition rounds and converts.
DEVICE uint in_low_byte(float level) {
  return as_uint(saturate(level * (1 / 255.0f)) * 255.0f + 8388608.0f);
}

// From the low bytes of three words, and the alpha of a pixel.
DEVICE uint join(uint red, uint green, uint blue, uint alpha_from) {
  return permute(permute(red, green, 0x40u), permute(blue, alpha_from, 0x70u), 0x5410u);
}

// Rounds and saturates.
DEVICE uint pack(float red, float green, float blue, uint alpha_from) {
  return join(in_low_byte(red), in_low_byte(green), in_low_byte(blue), alpha_from);
}

// Ordering two 16-bit halves orders their high bytes, whatever the low ones hold. So a pixel is its
// own green and alpha (half 1), and its red and blue once shifted (half 0).
DEVICE uint half_of(uint pixel, int which) {
  return which == 0 ? pixel << 8 : pixel;
}

DEVICE uint join_halves(uint red_and_blue, uint green_and_alpha) {
  return permute(red_and_blue, green_and_alpha, 0x7351u);
}
