#pragma once

#include "core/base/time.hpp"

namespace blitlens {

/// A decoder's way from one leg of a relay to its next.
struct Jump {
  Duration leg_before{};  ///< spent decoding that
  Duration time{};
};

/// Tells when jumps cost a relay what its decoders gain. They mostly cost next to nothing. But at
/// an open GOP of H.264 each sets NVDEC up anew, which the driver does for one decoder at a time.
class JumpToll {
 public:
  void add(const Jump& jump, int decoders) {
    const double gain =
        decoders * in_seconds(jump.leg_before) / in_seconds(jump.leg_before + jump.time);
    too_slow_in_a_row_ = gain < 1.15 ? too_slow_in_a_row_ + 1 : 0;
  }

  /// One or two slow ones may be chance.
  bool is_too_high() const { return too_slow_in_a_row_ >= 3; }

 private:
  int too_slow_in_a_row_ = 0;
};

}  // namespace blitlens
