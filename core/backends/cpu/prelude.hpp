#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>

#include <math.h>  // NOLINT(modernize-deprecated-headers): kernel code cannot use std::

#include "core/filters/kernels/float/parameters.h"
#include "core/image/view.hpp"

// The CPU's definitions for the kernel portability layer described in filters/kernels/pixels.h.
// NOLINTBEGIN(*-macro-usage)
#define DEVICE [[gnu::always_inline]] inline
#define GLOBAL
#define ON_CPU
// NOLINTEND(*-macro-usage)

namespace blitlens::kernels::on_cpu {

// NOLINTBEGIN(readability-identifier-naming, misc-unused-using-decls): the kernels' own names
using uchar = unsigned char;
using ushort = unsigned short;
using uint = unsigned;
using std::max;
using std::min;
// NOLINTEND(readability-identifier-naming, misc-unused-using-decls)
#ifdef __aarch64__
using Half = __fp16;  // GCC 12 has no _Float16 in C++ here
#else
__extension__ using Half = _Float16;
#endif

DEVICE float to_float(auto whole) {
  return static_cast<float>(whole);
}

DEVICE int to_int(float value) {
  return static_cast<int>(value);
}

DEVICE float as_float(uint bits) {
  return std::bit_cast<float>(bits);
}

DEVICE uint as_uint(float value) {
  return std::bit_cast<uint>(value);
}

// As fminf and fmaxf do when `b` is a number. Those are calls, which prevent vectorisation.
DEVICE float lesser(float a, float b) {
  return a < b ? a : b;
}

DEVICE float greater(float a, float b) {
  return a > b ? a : b;
}

DEVICE float saturate(float value) {
  return lesser(greater(value, 0), 1);
}

// Each thread has results of its own.
DEVICE void add_atomically(uint* word, uint amount) {
  *word += amount;
}

DEVICE float approx_exp2(float value) {
  return exp2f(value);
}

DEVICE float load_half(const ushort* address) {
  return static_cast<float>(std::bit_cast<Half>(*address));
}

DEVICE void store_half(ushort* address, float value) {
  *address = std::bit_cast<ushort>(static_cast<Half>(value));
}

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wold-style-cast"  // the kernels are C
#include "core/filters/kernels/rows.h"
#pragma GCC diagnostic pop

inline Rows rows_of(const Plane<HostAddress>& plane) {
  return {plane.start, static_cast<int>(plane.pitch)};
}

}  // namespace blitlens::kernels::on_cpu
