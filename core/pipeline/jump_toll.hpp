#pragma once

#include <utility>

#include "core/image/frame.hpp"

namespace blitlens {

/// A decoder's leg of a relay, and its way from there to its next.
struct Jump {
  FrameNumber leg_frames = 0;
  Duration leg_time{};
  Duration time{};
};

/// Tells when jumps cost a relay what its decoders gain. They mostly cost next to nothing. But at
/// an open GOP of H.264 each sets NVDEC up anew, and the driver holds the other decoders up while
/// it does. That slows the legs too, so they are held against the pace of a decoder that was alone.
class JumpToll {
 public:
  void add_lone_frame(Duration time) {
    lone_time_ += time;
    ++lone_frames_;
  }

  void add(const Jump& jump, int decoders) {
    batch_.alone += lone_frames_ > 0 ? lone_time_ / lone_frames_ * jump.leg_frames : jump.leg_time;
    batch_.relayed += (jump.leg_time + jump.time) / decoders;
    batch_.jumping += jump.time;
    if (++batch_.jumps == jumps_in_a_batch) {
      const Batch done = std::exchange(batch_, {});
      // Legs that are merely harder than the frames before them are no reason to stop.
      is_too_high_ = done.alone < 1.15 * done.relayed && 2 * done.jumping > done.alone;
    }
  }

  bool is_too_high() const { return is_too_high_; }

 private:
  static constexpr int jumps_in_a_batch = 3;  // a single slow one may be chance

  struct Batch {
    int jumps = 0;
    Duration alone{};
    Duration relayed{};
    Duration jumping{};
  };

  Duration lone_time_{};
  FrameNumber lone_frames_ = 0;
  Batch batch_;
  bool is_too_high_ = false;
};

}  // namespace blitlens
