#pragma once

#include <utility>

#include "core/image/frame.hpp"

namespace blitlens {

/// Timings of one decoder's finished segment and of the seek to its next segment.
struct SegmentSeek {
  FrameNumber segment_frames = 0;
  Duration segment_time{};
  /// The seek, including the first frame decoded after it.
  Duration time{};
};

/// Detects when the seeks between segments cancel the gain of parallel decoding. Seeks usually cost
/// almost nothing. But at an open GOP of H.264, each seek reinitialises NVDEC, and the driver
/// stalls the other decoders meanwhile. That slows the segments too, so they are compared with the
/// speed measured when a single decoder was running.
class SeekCostEstimator {
 public:
  void add_sequential_frame(Duration time) {
    sequential_time_ += time;
    ++sequential_frames_;
  }

  void add(const SegmentSeek& seek, int decoders) {
    batch_.alone += sequential_frames_ > 0
                        ? sequential_time_ / sequential_frames_ * seek.segment_frames
                        : seek.segment_time;
    batch_.in_parallel += (seek.segment_time + seek.time) / decoders;
    batch_.seeking += seek.time;
    ++batch_.seeks;
    if (batch_.seeks == seeks_per_batch) {
      const Batch done = std::exchange(batch_, {});
      // The seeks must be slow too: segments that are just harder to decode are no reason to stop.
      is_too_high_ = done.alone < 1.15 * done.in_parallel && 2 * done.seeking > done.alone;
    }
  }

  bool is_too_high() const { return is_too_high_; }

 private:
  static constexpr int seeks_per_batch = 3;  // one slow seek may be chance

  struct Batch {
    int seeks = 0;
    Duration alone{};
    Duration in_parallel{};
    Duration seeking{};
  };

  Duration sequential_time_{};
  FrameNumber sequential_frames_ = 0;
  Batch batch_;
  bool is_too_high_ = false;
};

}  // namespace blitlens
