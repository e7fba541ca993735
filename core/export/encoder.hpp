#pragma once

#include <cstdint>
#include <map>

#include "core/export/door.hpp"

namespace blitlens {

/// How a stream counts time.
struct Cadence {
  AVRational tick;  ///< the unit of its timestamps, in seconds
  AVRational rate;  ///< nominal
};

/// One of FFmpeg's encoders: a door's frames in, packets out, in decoding order.
class Encoder : Immovable {
 public:
  /// NVENC if the door is on the device. Throws an Error that says why it does not open.
  Encoder(const Door& door, const Encoding& encoding, Cadence cadence);

  const AVCodecContext& context() const { return *context_; }

  /// Only once `receive` has no more. Both times are in ticks.
  void send(ffmpeg::FramePtr frame, std::int64_t time, std::int64_t duration);
  void end_stream();
  /// False if it needs another frame, or has ended.
  bool receive(AVPacket& packet);

 private:
  Owned<AVCodecContext, avcodec_free_context> context_;
  std::map<std::int64_t, std::int64_t> durations_;  // by time: not every encoder passes them on
  std::int64_t frames_sent_ = 0;
  bool has_ended_ = false;
};

}  // namespace blitlens
