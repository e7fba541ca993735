#pragma once

#include <memory>
#include <span>
#include <vector>

#include "core/filters/kernels/output_parameters.h"
#include "core/image/geometry.hpp"

namespace blitlens {

/// The filter taps with which every backend reorients and then scales a picture. An axis is reduced
/// by area averaging and enlarged with a Catmull-Rom spline. An axis whose length does not change
/// is copied exactly.
class Resampling {
 public:
  Resampling(Size source, Orientation turn, Size target);

  bool is_for(Size source, Orientation turn, Size target) const {
    return source == source_ && turn == turn_ && target == target_;
  }

  const kernels::TapLayout& layout() const { return layout_; }
  /// The taps for each column of the target, followed by the taps for each row.
  std::span<const kernels::Tap> taps() const { return *taps_; }
  std::shared_ptr<const void> shared_taps() const { return taps_; }

 private:
  Size source_;
  Orientation turn_;
  Size target_;
  kernels::TapLayout layout_{};
  std::shared_ptr<std::vector<kernels::Tap>> taps_ = std::make_shared<std::vector<kernels::Tap>>();
};

}  // namespace blitlens
