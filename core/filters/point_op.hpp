#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "core/filters/kernels/float/parameters.h"

namespace blitlens::ops {

/// In the order of cv::ThresholdTypes.
enum class Threshold : std::uint8_t { binary, binary_inv, trunc, tozero, tozero_inv };

struct Levels {
  double brightness = 0;  ///< offset in 8-bit levels
  double contrast = 1;    ///< gain around mid-grey
  double gamma = 1;       ///< above 1 brightens
  double saturation = 1;
};

/// A fused sequence of zero or more per-pixel filters. Alpha is kept. Copies share the steps.
class PointOp {
 public:
  using Steps = std::vector<kernels::ColourStep>;
  using FloatSteps = std::vector<kernels::FloatStep>;

  PointOp() = default;
  static PointOp grayscale();
  static PointOp invert();
  /// Applies cv::threshold to each colour channel.
  static PointOp threshold(double level, double maximum, Threshold type);
  /// Applies saturation, then contrast and brightness, then gamma.
  static PointOp levels(const Levels& levels);
  /// `gain` times the absolute difference from the previous frame.
  static PointOp difference(double gain);

  /// Fuses this operation and `next` into as few steps as possible, with bit-identical results.
  /// Empty if the result has more steps than a kernel accepts.
  std::optional<PointOp> followed_by(const PointOp& next) const;

  /// The steps for RGBA8 pixels.
  std::span<const kernels::ColourStep> steps() const;
  /// Null if there are no steps.
  const std::shared_ptr<const Steps>& shared_steps() const { return steps_; }
  /// One step for each filter, for the float kernels.
  std::span<const kernels::FloatStep> float_steps() const;
  const std::shared_ptr<const FloatSteps>& shared_float_steps() const { return float_steps_; }
  bool needs_previous() const;

 private:
  PointOp(Steps steps, FloatSteps float_steps);

  std::shared_ptr<const Steps> steps_;
  std::shared_ptr<const FloatSteps> float_steps_;
};

/// Whether the step's lookup table is the identity.
bool has_identity_table(const kernels::ColourStep& step);

}  // namespace blitlens::ops
