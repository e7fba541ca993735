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

  /// Whether it is on, and needs the frame before.
  bool looks_back() const { return is_on && filter.looks_back(); }

  bool operator==(const PresetStep&) const = default;
};

/// A chain as the user keeps it, with the steps that are off. docs/commands.md has its file format.
using Preset = std::vector<PresetStep>;

inline constexpr FileKind preset_file{
    .title = "a preset", .extension = ".json", .signature = R"({"version":)"};

FilterChain filters_that_are_on(const Preset& preset);
/// Those of the steps that are off too.
InputFiles kernel_files_of(const Preset& preset);

/// On or off.
inline constexpr std::size_t most_filters = 64;

void check_chain_length(std::size_t steps);
/// Throws if it is too long, or if several steps look back: a frame comes with only one before it.
void check_chain(const Preset& preset);

/// Reads its kernels' files too. Throws BadFile.
Preset read_preset(const std::filesystem::path& path);
/// As if the file held this text.
Preset parse_preset(std::string_view text, const std::filesystem::path& path);

/// What to write to `path`. Kernels in that folder or below it are named relative to it, so that
/// they can be moved together.
std::string preset_json(const Preset& preset, const std::filesystem::path& path);

}  // namespace blitlens
