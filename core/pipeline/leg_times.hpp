#pragma once

#include <algorithm>
#include <utility>

#include "core/base/time.hpp"

namespace blitlens {

/// How much of a decoder's time in a relay goes on decoding, and not on getting to its legs. That
/// is mostly next to nothing, but at an open GOP of H.264 it means setting NVDEC up anew, which the
/// driver does for one decoder at a time.
class LegTimes {
 public:
  void add_jump(Duration time) {
    if (decoding_ > Duration{}) {
      before_ = std::exchange(latest_, in_seconds(decoding_) / in_seconds(decoding_ + time));
    }
    decoding_ = {};
  }
  void add_frame(Duration time) { decoding_ += time; }

  /// Whether so many like this one are clearly faster than one that never jumps. One slow jump may
  /// be chance.
  bool gains_with(int decoders) const { return std::max(before_, latest_) * decoders > 1.15; }

 private:
  Duration decoding_{};  // since the last jump
  double latest_ = 1;
  double before_ = 1;
};

}  // namespace blitlens
