#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "core/filters/kernels/parameters.h"

namespace blitlens::ops {

/// In the order of cv::ThresholdTypes.
enum class Threshold : std::uint8_t { binary, binary_inv, trunc, tozero, tozero_inv };

struct Levels {
  double brightness = 0;  ///< in levels
  double contrast = 1;    ///< about the middle level
  double gamma = 1;       ///< above 1 brightens
  double saturation = 1;
};

/// Any run of per-pixel filters, or none. All keep alpha. Copies share the steps.
class Recolour {
 public:
  using Steps = std::vector<kernels::ColourStep>;

  Recolour() = default;
  static Recolour grayscale();
  static Recolour invert();
  /// As cv::threshold, on each colour channel.
  static Recolour threshold(int level, int maximum, Threshold type);
  /// Saturation, then contrast and brightness, then gamma.
  static Recolour levels(const Levels& levels);
  /// `gain` times the distance from the frame before.
  static Recolour difference(double gain);

  /// One that gives the very levels that this and then `next` would, in as few steps as it can.
  /// Empty if that is more than a kernel takes.
  std::optional<Recolour> followed_by(const Recolour& next) const;

  std::span<const kernels::ColourStep> steps() const;
  /// Null if there are none.
  const std::shared_ptr<const Steps>& shared_steps() const { return steps_; }
  bool looks_back() const;

 private:
  explicit Recolour(Steps steps);

  std::shared_ptr<const Steps> steps_;
};

/// Whether its table leaves every level as it is.
bool keeps_levels(const kernels::ColourStep& step);

}  // namespace blitlens::ops
