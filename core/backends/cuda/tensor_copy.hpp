#pragma once

#include <cuda_runtime_api.h>

#include "core/filters/kernels/tensor_job.hpp"

namespace blitlens::cuda::launch {

/// Queues the kernel in filters/kernels/tensor.h. The caller reads its launch status with
/// cudaGetLastError.
void copy_tensor(const kernels::TensorJob& job, cudaStream_t stream);

}  // namespace blitlens::cuda::launch
