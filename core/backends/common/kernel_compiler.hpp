#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "core/filters/operations.hpp"
#include "core/filters/user_kernels/kernel_source.hpp"
#include "core/image/geometry.hpp"

// What compiling a user's kernel takes, in either language.
namespace blitlens {

/// Blocks, on any thread. Throws an Error with one line for each fault, or Unavailable.
using KernelCompiler = std::function<SharedKernelBuild(const KernelSource&)>;

inline constexpr auto user_kernel_name = "filter";
inline constexpr Size user_kernel_group{32, 4};

/// Throws a compiler's errors, each as `file:line: message`.
[[noreturn]] void reject_kernel(const KernelSource& source, const std::string& log);

/// Throws what the kernel's arguments have to be.
[[noreturn]] void reject_arguments(const KernelSource& source);

}  // namespace blitlens
