#pragma once

#include <cuda_runtime_api.h>

#include "core/filters/kernels/margin_parameters.h"
#include "core/image/memory.hpp"

namespace blitlens::cuda::launch {

/// Queues the kernel in filters/kernels/margins.h. The caller reads its launch status with
/// cudaGetLastError. `source` and `target` point to the start of each image's first margin.
/// `wrote_outside` is in pinned memory.
void margins(kernels::MarginStep step, const kernels::Margins& layout, int groups,
             CudaAddress source, CudaAddress target, int* wrote_outside, cudaStream_t stream);

}  // namespace blitlens::cuda::launch
