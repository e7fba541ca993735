#pragma once

// CUDA's definitions for the kernel portability layer described in filters/kernels/pixels.h.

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

DEVICE float lesser(float a, float b) {
  return fminf(a, b);
}

DEVICE float greater(float a, float b) {
  return fmaxf(a, b);
}

DEVICE int to_int(float value) {
  return static_cast<int>(value);
}
