#pragma once

#include <filesystem>
#include <optional>
#include <string_view>

#include "core/filters/user_kernels/kernel_source.hpp"

namespace blitlens {

/// The language implied by the extension, .cu or .cl in either case. Empty for any other.
std::optional<KernelLanguage> kernel_language_of(const std::filesystem::path& path);

/// Reads the file and its `// param NAME DEFAULT MIN MAX` lines. Throws BadFile.
SharedKernelSource read_kernel(const std::filesystem::path& path);
/// Like `read_kernel`, but parses `text` instead of reading the file.
SharedKernelSource parse_kernel(std::string_view text, const std::filesystem::path& path);

}  // namespace blitlens
