#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "core/filters/operations.hpp"
#include "core/filters/user_kernels/kernel_source.hpp"
#include "core/image/geometry.hpp"

// The parts of compiling a user's kernel that CUDA and OpenCL have in common.
namespace blitlens {

/// Compiles a user's kernel. It blocks, and may be called on any thread. Throws an Error with one
/// line for each compile error, or Unavailable if there is no compiler.
using KernelCompiler = std::function<SharedKernelBuild(const KernelSource&)>;

inline constexpr auto user_kernel_name = "filter";
inline constexpr Size user_kernel_group{32, 4};

/// Throws an Error that lists the errors in a compiler's log, each as `file:line: message`.
[[noreturn]] void reject_kernel(const KernelSource& source, const std::string& log);

/// Throws an Error that gives the signature that the kernel must have.
[[noreturn]] void reject_arguments(const KernelSource& source);

}  // namespace blitlens
