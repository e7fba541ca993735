#pragma once

#include <cuda_runtime_api.h>

#include "core/filters/kernels/margin_parameters.h"
#include "core/image/memory.hpp"

namespace blitlens::cuda::launch {

/// Queues filters/kernels/margins.h, and leaves its status to cudaGetLastError. `source` and
/// `target` are where the first margins begin. `wrote_outside` is in pinned memory.
void margins(kernels::MarginStep step, const kernels::Margins& layout, int groups,
             CudaAddress source, CudaAddress target, int* wrote_outside, cudaStream_t stream);

}  // namespace blitlens::cuda::launch
