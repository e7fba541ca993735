#pragma once

#include <filesystem>
#include <optional>

#include "core/filters/kernel_source.hpp"

namespace blitlens {

/// By the extension, .cu or .cl, in any case.
std::optional<KernelLanguage> kernel_language_of(const std::filesystem::path& path);

/// Reads the file and its `// param NAME DEFAULT MIN MAX` lines. Throws BadFile.
SharedKernelSource read_kernel(const std::filesystem::path& path);

}  // namespace blitlens
