#pragma once

#include <filesystem>

#include "core/base/error.hpp"

namespace blitlens {

/// Runs `work`, and puts the file's name before any Error that it throws.
auto naming_file(const std::filesystem::path& path, const auto& work) {
  try {
    return work();
  } catch (const Error& error) {
    throw Error("{}: {}", path.string(), error.what());
  }
}

}  // namespace blitlens
