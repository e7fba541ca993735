#pragma once

#include <cstdint>
#include <optional>

namespace blitlens {

/// A range of a source's own values: codes at its bit depth, or floats as they are.
struct ValueRange {
  double low = 0;
  double high = 1;

  bool operator==(const ValueRange&) const = default;
};

/// `labels` gives each whole number a colour of its own, whatever the range.
enum class Colormap : std::uint8_t { gray, turbo, viridis, magma, coolwarm, labels };

/// When the display range is taken from the picture's least and greatest finite values.
enum class RangeFit : std::uint8_t {
  off,
  if_needed,  ///< if a single-channel picture would otherwise look black or blown out
  always,
};

/// How values become the colours on the screen. None of this changes what the filters see.
struct DisplaySettings {
  static constexpr double most_exposure = 20;

  std::optional<ValueRange> range;  ///< shown as black and white; empty for the full range
  double exposure = 0;              ///< in stops
  Colormap colormap = Colormap::gray;

  bool operator==(const DisplaySettings&) const = default;
};

}  // namespace blitlens
