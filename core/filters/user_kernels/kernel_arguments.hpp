#pragma once

#include <cstddef>
#include <span>
#include <string_view>
#include <vector>

#include "core/filters/parameter.hpp"

namespace blitlens {

/// Matches the `// param` lines of a CUDA or OpenCL kernel to the last arguments of its function
/// `filter`, by name. Returns the parameter index for each of those arguments. Arguments that match
/// no name take the remaining parameters in order. Throws if that order is ambiguous. The number
/// and types of the arguments are left for the compiler to check.
std::vector<std::size_t> bind_arguments(std::string_view text,
                                        std::span<const Parameter> parameters);

}  // namespace blitlens
