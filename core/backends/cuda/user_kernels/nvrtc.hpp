#pragma once

#include <string>

#include "core/filters/user_kernels/kernel_source.hpp"

namespace blitlens::cuda {

struct Cubin {
  std::string code;
  std::string entry;  ///< the kernel's name in it
};

/// Compiles a user's kernel for a compute capability such as 90. That takes NVRTC, which is opened
/// on demand, but no GPU. Throws as a KernelCompiler does.
Cubin compile_with_nvrtc(const KernelSource& source, int compute_capability);

}  // namespace blitlens::cuda
