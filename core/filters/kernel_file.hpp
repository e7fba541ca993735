#pragma once

#include <filesystem>
#include <optional>
#include <string_view>

#include "core/filters/kernel_source.hpp"

namespace blitlens {

/// By the extension, .cu or .cl, in any case.
std::optional<KernelLanguage> kernel_language_of(const std::filesystem::path& path);

/// Reads the file and its `// param NAME DEFAULT MIN MAX` lines. Throws BadFile.
SharedKernelSource read_kernel(const std::filesystem::path& path);
/// As if the file held this text.
SharedKernelSource parse_kernel(std::string_view text, const std::filesystem::path& path);

}  // namespace blitlens
