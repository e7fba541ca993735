#pragma once

#include <filesystem>

#include "core/base/error.hpp"

namespace blitlens {

/// Runs `work`, and prefixes `path` to the message of any Error that it throws.
auto with_path_in_errors(const std::filesystem::path& path, const auto& work) {
  try {
    return work();
  } catch (const Error& error) {
    throw Error("{}: {}", path.string(), error.what());
  }
}

}  // namespace blitlens
