#pragma once

#include <array>
#include <limits>
#include <vector>

#include "ui/compare/scores.hpp"

namespace blitlens::ui {

/// Reduces any number of measured frames to one summary for each pixel column of a plot. A summary
/// keeps the extremes, so that one bad frame among thousands is still drawn.
class CurveColumns {
 public:
  /// Where the frames are plotted, and what of them.
  struct Axis {
    double first_x = 0;  ///< of frame 0
    double last_x = 0;
    FrameNumber last_frame = 0;
    Metric metric = Metric::psnr;

    /// The distance between two frames.
    double step() const;
    double x_of(FrameNumber number) const;
    FrameNumber frame_at(double x) const;
    bool operator==(const Axis&) const = default;
  };

  struct Column {
    std::optional<FrameRange> frames;  ///< empty if none of the column's frames is measured
    std::optional<ScoredFrame> worst;  ///< empty if no frame has a finite score
    double best = -std::numeric_limits<double>::infinity();
    bool has_identical = false;
    std::array<CodedFrame, 2> largest;  ///< of A and of B
  };

  /// Takes time in proportion to the new frames, unless the axis has changed or the scores have
  /// been cleared. Returns whether anything has changed.
  bool update(const Scores& scores, const Axis& axis);

  const Axis& axis() const { return axis_; }
  /// The index is the x coordinate.
  const std::vector<Column>& columns() const { return columns_; }
  /// The frame that a pointer at `x` means. Where frames are too close to aim at, it is the worst
  /// one nearby.
  FrameNumber frame_near(double x) const;

 private:
  Axis axis_;
  int generation_ = -1;
  std::size_t taken_ = 0;
  std::vector<Column> columns_;
};

}  // namespace blitlens::ui
