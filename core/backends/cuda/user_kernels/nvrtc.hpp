#pragma once

#include <string>

#include "core/filters/user_kernels/kernel_source.hpp"

namespace blitlens::cuda {

struct Cubin {
  std::string code;
  std::string entry;  ///< the kernel's symbol name in `code`
};

/// Compiles a user's kernel for a compute capability such as 90. Needs NVRTC, which is loaded on
/// demand, but no GPU. Throws the same errors as a KernelCompiler.
Cubin compile_with_nvrtc(const KernelSource& source, int compute_capability);

}  // namespace blitlens::cuda
