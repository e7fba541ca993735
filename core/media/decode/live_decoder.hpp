#pragma once

#include <memory>
#include <optional>

#include "core/media/decode/decoder_options.hpp"
#include "core/media/demux/live_demuxer.hpp"

namespace blitlens {

struct LiveFrame {
  /// Its time is its media time, made to increase, so every decoder of a stream gives it the same.
  /// Its number counts this decoder's frames. An NVDEC frame is complete.
  Frame frame;
  Clock::time_point arrival;  ///< of the latest packet that the decoder needed to give this frame
};

/// Decodes the video packets of a LiveDemuxer, on any one thread. It can be made at any time, and
/// started at any keyframe. The picture's size, format and codec may change on the way. If NVDEC
/// fails, it carries on in software from the latest keyframe and loses no frame, unless
/// `insist_on_nvdec` is set. Its Errors do not name the input.
class LiveDecoder : Immovable {
 public:
  enum class Goal : std::uint8_t {
    low_delay,   ///< each frame comes out as early as the stream allows
    throughput,  ///< software decodes several frames at once, which holds back one for each core
  };

  /// `info` is the demuxer's.
  LiveDecoder(const MediaInfo& info, DecoderOptions options, Goal goal);
  ~LiveDecoder();

  /// Queues a video packet, and returns at once.
  void send(const LivePacket& packet);
  /// Says that no more packets follow, so that `receive` gives the frames that were held back.
  /// Sending a keyframe afterwards starts the decoder again.
  void drain();
  /// Discards the queued packets and held frames, as before a skip. Send a keyframe next.
  void flush();
  /// Decodes until there is a frame. Empty once all that was sent is used up. Damaged packets are
  /// skipped. Hold no more than `frames_held` frames at once.
  std::optional<LiveFrame> receive();

  DecoderReport report() const;
  /// Whether any data since the first frame was damaged or missing.
  bool has_met_damage() const;

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace blitlens
