#include <algorithm>

#include "core/backends/cuda/half.cuh"
#include "core/backends/cuda/prelude.cuh"
#include "core/backends/cuda/tensor_copy.hpp"

namespace blitlens::kernels {

template <class T>
DEVICE T load_element(const uchar* address) {
  return *reinterpret_cast<const T*>(address);
}

template <class T>
DEVICE void store_element(uchar* address, T value) {
  *reinterpret_cast<T*>(address) = value;
}

#include "core/filters/kernels/tensor.h"

/// A grid has at most 65535 rows of blocks, so a thread may take several rows.
__global__ void copy_tensor(const TensorJob job) {
  const uint x = (blockIdx.x * blockDim.x) + threadIdx.x;
  if (x >= static_cast<uint>(job.width)) {
    return;
  }
  for (uint y = (blockIdx.y * blockDim.y) + threadIdx.y; y < static_cast<uint>(job.height);
       y += gridDim.y * blockDim.y) {
    copy_tensor_pixels<1>(job, static_cast<int>(x), static_cast<int>(y), 1);
  }
}

}  // namespace blitlens::kernels

namespace blitlens::cuda {

void launch::copy_tensor(const kernels::TensorJob& job, cudaStream_t stream) {
  // A block is a tile, so that a rotated source is also read in whole cache sectors.
  const dim3 block(32, 8);
  const dim3 grid(((job.width - 1) / block.x) + 1,
                  std::min(((job.height - 1) / block.y) + 1, 65535U));
  kernels::copy_tensor<<<grid, block, 0, stream>>>(job);
}

}  // namespace blitlens::cuda
