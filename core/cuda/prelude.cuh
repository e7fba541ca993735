#pragma once

// CUDA's side of the contract in filters/kernels/pixels.h.

#define DEVICE static __device__ __forceinline__
#define GLOBAL
#define LOCAL

#define group_x() static_cast<int>(blockIdx.x)
#define group_y() static_cast<int>(blockIdx.y)
#define local_x() static_cast<int>(threadIdx.x)
#define local_y() static_cast<int>(threadIdx.y)
#define wait_for_group __syncthreads
#define add_atomically atomicAdd
#define as_float __uint_as_float
#define as_uint __float_as_uint
#define saturate __saturatef
#define permute __byte_perm
#define min_halves __vminu2
#define max_halves __vmaxu2

using uchar = unsigned char;
using ushort = unsigned short;
using uint = unsigned;

// An addition is faster than a conversion.
DEVICE float to_float(uint sample) {
  return as_float(0x4b000000u | sample) - 8388608.0f;
}

DEVICE int to_int(float value) {
  return static_cast<int>(value);
}

DEVICE float rough_sqrt(float value) {
  asm("sqrt.approx.ftz.f32 %0, %0;" : "+f"(value));
  return value;
}

DEVICE float rough_exp2(float value) {
  asm("ex2.approx.ftz.f32 %0, %0;" : "+f"(value));
  return value;
}

DEVICE uint add_byte_distances(uint a, uint b, uint sum) {
  asm("vabsdiff4.u32.u32.u32.add %0, %1, %2, %0;" : "+r"(sum) : "r"(a), "r"(b));
  return sum;
}
