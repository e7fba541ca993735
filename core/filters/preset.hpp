#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/save_file.hpp"
#include "core/filters/filter.hpp"

namespace blitlens {

struct PresetStep {
  Filter filter;
  bool is_on = true;

  /// Whether the step is an enabled temporal filter.
  bool needs_previous() const { return is_on && filter.needs_previous(); }

  bool operator==(const PresetStep&) const = default;
};

/// A filter chain as the user edits and saves it, including disabled steps. docs/commands.md
/// describes the file format.
using Preset = std::vector<PresetStep>;

inline constexpr FileKind preset_file{
    .title = "a preset", .extension = ".json", .signature = R"({"version":)"};

FilterChain enabled_filters(const Preset& preset);
/// The kernel files of all steps, including disabled ones.
InputFiles kernel_files_of(const Preset& preset);

/// The most steps that a preset may have, counting disabled ones.
inline constexpr std::size_t max_filters = 64;

void check_chain_length(std::size_t steps);
/// Throws if the preset is too long, or if more than one temporal filter is enabled: only one
/// previous frame is available.
void check_chain(const Preset& preset);

/// Reads a preset file and the kernel files that it refers to. Throws BadFile.
Preset read_preset(const std::filesystem::path& path);
/// Like `read_preset`, but parses `text`. `path` is used for messages and relative kernel paths.
Preset parse_preset(std::string_view text, const std::filesystem::path& path);

/// The JSON text to save at `path`. Kernels in or below that folder get relative paths, so that the
/// preset and its kernels can be moved together.
std::string preset_json(const Preset& preset, const std::filesystem::path& path);

}  // namespace blitlens
