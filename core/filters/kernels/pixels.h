// The kernels in this folder are written once, in the common subset of CUDA and OpenCL C. Each
// backend includes its own prelude first, which defines:
//
//   DEVICE                     a function's qualifiers; it is always inlined
//   GLOBAL, LOCAL              address spaces
//   uchar, ushort, uint        and uint4
//   group_x(), group_y()       the work-group's index
//   local_x(), local_y()       the work-item's index within its group
//   wait_for_group()           a barrier for local memory
//   add_atomically(sum, more)  an atomic add on a uint
//   as_float(), as_uint()      reinterpret the bits
//   to_float(sample)           converts an integer of up to 16 bits exactly
//   to_int(value)              rounds towards zero
//   saturate(value)            clamps from 0 to 1
//   lesser(a, b), greater(a, b) of floats; `b` if `a` is NaN
//   approx_sqrt(), approx_exp2() accurate to a few units in the last place
//   permute(a, b, selector)    each hex digit picks a byte, from a's lowest (0) to b's highest (7)
//   min_halves(), max_halves() of two unsigned 16-bit numbers at once
//   add_byte_distances(a, b, sum)
//
// rows.h comes next. This file is for the RGBA8 kernels, and float/pixel.h for all other formats.
// After this file, the backend defines `Target` and `store(target, width, x, y, quad)`, which clips
// to the width.
//
// GL compiles some of these files too: core/CMakeLists.txt lists them, and
// core/backends/gl/shader_library.hpp says which C it understands.
//
// Every `radius` argument is a compile-time constant after inlining, so loops unroll and arrays
// stay in registers.

typedef struct {
  Rows rows;
  int width;
  int height;
} Source;

// A quad is four adjacent pixels of one row. Pixels past the right edge hold arbitrary values and
// are never stored.
typedef struct {
  uint pixel[quad_width];
} Quad;

// The position of a work-item's first quad. `rows` is how many rows each work-item processes.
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

DEVICE GLOBAL uint* pixels_of(Rows rows, int y) {
  return (GLOBAL uint*)row_of(rows, y);
}

// Whether the quad at `x` is inside the row and aligned, so that one 16-byte access can move it.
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

// The functions below avoid int/float conversion instructions, which are much slower than others.

// Returns 32768 plus a channel's level in one instruction, by making the level that float's second
// byte. The bias cancels in differences, and is preserved by weights that sum to 1.
DEVICE float biased_level(uint pixel, int channel) {
  return as_float(permute(pixel, 0x47000000u, 0x7404u | channel << 4));
}

DEVICE float level_of(uint pixel, int channel) {
  return biased_level(pixel, channel) - 32768.0f;
}

// Clamps and rounds a level into the result's low byte. The low bits of the float 2^23 + n are the
// integer n, so one addition both rounds and converts.
DEVICE uint round_to_low_byte(float level) {
  return as_uint(saturate(level * (1 / 255.0f)) * 255.0f + 8388608.0f);
}

// Builds a pixel from the low bytes of three words and the alpha of the pixel `alpha_from`.
DEVICE uint join(uint red, uint green, uint blue, uint alpha_from) {
  return permute(permute(red, green, 0x40u), permute(blue, alpha_from, 0x70u), 0x5410u);
}

// Builds a pixel from float levels, which are rounded and clamped to 0..255.
DEVICE uint pack(float red, float green, float blue, uint alpha_from) {
  return join(round_to_low_byte(red), round_to_low_byte(green), round_to_low_byte(blue),
              alpha_from);
}

// Selects two channels for min_halves() and max_halves(). Comparing 16-bit halves orders their high
// bytes, whatever the low bytes hold. So the pixel itself serves for green and alpha (`which` is
// 1), and the pixel shifted by a byte for red and blue (`which` is 0).
DEVICE uint half_of(uint pixel, int which) {
  return which == 0 ? pixel << 8 : pixel;
}

DEVICE uint join_halves(uint red_and_blue, uint green_and_alpha) {
  return permute(red_and_blue, green_and_alpha, 0x7351u);
}
