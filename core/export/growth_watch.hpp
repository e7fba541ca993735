#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <stop_token>

#include "core/media/io/input.hpp"

namespace blitlens {

/// Tells a file that is growing from a finished one that its writer merely still has open.
class GrowthWatch {
 public:
  explicit GrowthWatch(const Input& input);

  /// Whether the file looked unfinished when the watch began.
  bool was_being_written() const { return was_being_written_; }
  /// Whether it has grown since then.
  bool has_grown() const;
  /// Waits for `has_grown` for up to two seconds, but not at all unless `was_being_written`.
  bool wait_for_growth(const std::stop_token& stop) const;

 private:
  std::filesystem::path path_;
  std::optional<std::uintmax_t> bytes_;  // empty unless the input is one local file
  bool was_being_written_;
};

}  // namespace blitlens
