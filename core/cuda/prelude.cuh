// CUDA's side of the contract in filters/kernels/pixels.h.
#pragma once

#define DEVICE static __device__ __forceinline__
#define GLOBAL
#define CONSTANT
#define LOCAL
#define add_atomically atomicAdd

namespace blitlens::kernels {

using uchar = unsigned char;
using ushort = unsigned short;
using uint = unsigned;

DEVICE float4 rgba(float r, float g, float b, float a) {
  return make_float4(r, g, b, a);
}

DEVICE float4 operator+(float4 a, float4 b) {
  return rgba(a.x + b.x, a.y + b.y, a.z + b.z, a.w + b.w);
}

DEVICE float4 operator-(float4 a, float4 b) {
  return rgba(a.x - b.x, a.y - b.y, a.z - b.z, a.w - b.w);
}

DEVICE float4 operator*(float4 a, float factor) {
  return rgba(a.x * factor, a.y * factor, a.z * factor, a.w * factor);
}

// Conversion instructions run at a fraction of the rate of additions. The low bits of the float
// 2^23 + n are the integer n, so an addition converts just as well, and rounds to nearest.
constexpr float two_to_23 = 8388608.0f;
constexpr uint two_to_23_bits = 0x4b000000u;

DEVICE float to_float(uint sample) {
  return __uint_as_float(two_to_23_bits | sample) - two_to_23;
}

DEVICE int to_int(float value) {
  return static_cast<int>(value);
}

DEVICE float unpack_byte(uint pixel, uint index) {
  return __uint_as_float(__byte_perm(pixel, two_to_23_bits, 0x7440u + index)) - two_to_23;
}

DEVICE float4 unpack(uint pixel) {
  return rgba(unpack_byte(pixel, 0), unpack_byte(pixel, 1), unpack_byte(pixel, 2),
              unpack_byte(pixel, 3));
}

DEVICE uint in_low_byte(float level) {
  return __float_as_uint(fminf(fmaxf(level, 0.0f), 255.0f) + two_to_23);
}

DEVICE uint pack(float4 levels) {
  const uint low = __byte_perm(in_low_byte(levels.x), in_low_byte(levels.y), 0x40u);
  const uint high = __byte_perm(in_low_byte(levels.z), in_low_byte(levels.w), 0x40u);
  return __byte_perm(low, high, 0x5410u);
}

}  // namespace blitlens::kernels
