#pragma once

#include "blitlens/tensor.hpp"
#include "core/filters/kernels/tensor_job.hpp"

namespace blitlens::api {

/// `copy_tensor`, with a choice of what becomes of integers that a float may not hold.
void convert_tensor(const Tensor& source, const Tensor& target, const TensorConversion& conversion,
                    kernels::LargeIntegers large_integers, cudaStream_t stream);

}  // namespace blitlens::api
