#pragma once

#include "core/filters/kernels/tensor_job.hpp"

namespace blitlens::cpu {

/// Runs filters/kernels/tensor.h on the calling thread, so it also works in a forked child.
void copy_tensor(const kernels::TensorJob& job);

}  // namespace blitlens::cpu
