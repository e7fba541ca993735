#pragma once

#include <cuda_fp16.h>

#include "core/backends/cuda/prelude.cuh"

namespace blitlens::kernels {

DEVICE float load_half(const ushort* address) {
  return __half2float(__ushort_as_half(*address));
}

DEVICE void store_half(ushort* address, float value) {
  *address = __half_as_ushort(__float2half_rn(value));
}

}  // namespace blitlens::kernels
