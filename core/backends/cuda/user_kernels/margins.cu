#include "core/backends/cuda/prelude.cuh"
#include "core/backends/cuda/user_kernels/margins.hpp"

namespace blitlens::kernels {

#include "core/filters/kernels/margins.h"

__global__ void margins(int step, Margins layout, uint* source, uint* target, int* wrote_outside) {
  guard_pixel(step, group_x() * margin_group_items + local_x(), layout, source, target,
              wrote_outside);
}

}  // namespace blitlens::kernels

namespace blitlens::cuda {

void launch::margins(kernels::MarginStep step, const kernels::Margins& layout, int groups,
                     CudaAddress source, CudaAddress target, int* wrote_outside,
                     cudaStream_t stream) {
  kernels::margins<<<groups, int{kernels::margin_group_items}, 0, stream>>>(
      step, layout, reinterpret_cast<uint*>(source.pointer),
      reinterpret_cast<uint*>(target.pointer), wrote_outside);
}

}  // namespace blitlens::cuda
