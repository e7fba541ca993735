#pragma once

#include <cstdint>
#include <deque>

#include "core/media/io/ffmpeg.hpp"

namespace blitlens {

/// Works out the dts and duration of an encoder's packets from the frames that were sent to it.
/// Encoders' own cannot be used: FFmpeg 5.1's NVENC takes a tick for a frame's length, libx265
/// reads uninitialised memory for one or two frames, and not all pass durations on. Times are in
/// ticks.
class DecodingTimes {
 public:
  /// A frame's packet comes at most `delay` packets after those of later frames. `period` is
  /// nominal.
  DecodingTimes(int delay, std::int64_t period) : delay_(delay), period_(period) {}

  /// Times increase.
  void add_frame(std::int64_t time, std::int64_t duration);
  /// For each packet, in the encoder's order.
  void stamp(AVPacket& packet);

  /// For a container that adds up the steps between packets for the length, as MP4 does. If this is
  /// the last packet, it is made to last until the last frame ends.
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
