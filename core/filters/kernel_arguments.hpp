#pragma once

#include <cstddef>
#include <span>
#include <string_view>
#include <vector>

#include "core/filters/parameter.hpp"

namespace blitlens {

/// Matches the `// param` lines of a CUDA or OpenCL kernel with the last arguments of its function
/// `filter`, by name. For each of those arguments, returns the index of its parameter. Arguments
/// that are named like no parameter take the remaining ones in order. Throws where that order would
/// be a guess. Whether the arguments have the right number and types is left to the compiler.
std::vector<std::size_t> bind_arguments(std::string_view text,
                                        std::span<const Parameter> parameters);

}  // namespace blitlens
