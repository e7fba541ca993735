#pragma once

#include <cstdint>
#include <deque>

#include "core/media/io/ffmpeg.hpp"

namespace blitlens {

/// Computes the dts and duration of an encoder's packets from the frames that were sent to it. The
/// encoders' own values are unusable: FFmpeg 5.1's NVENC assumes that a frame lasts one tick,
/// libx265 reads uninitialised memory for one or two frames, and not all pass durations on. Times
/// are in ticks.
class DecodingTimes {
 public:
  /// `delay` is the reordering depth: the most packets of later frames that can precede a frame's
  /// own packet. `period` is the nominal frame duration.
  DecodingTimes(int delay, std::int64_t period) : delay_(delay), period_(period) {}

  /// Records a frame that is sent to the encoder. Times must increase.
  void add_frame(std::int64_t time, std::int64_t duration);
  /// Sets a packet's dts and duration. Call for each packet, in the encoder's order.
  void stamp(AVPacket& packet);

  /// If this is the last packet, extends it to the end of the last frame. Needed for containers
  /// such as MP4, whose length is the sum of the steps between packets.
  void stretch_if_last(AVPacket& packet) const;

 private:
  struct Sent {
    std::int64_t time = 0;
    std::int64_t duration = 0;
  };

  int delay_;
  std::int64_t period_;
  std::deque<Sent> undelivered_;
  std::deque<std::int64_t> unused_times_;
  std::int64_t packets_ = 0;
  std::int64_t end_ = 0;
};

}  // namespace blitlens
