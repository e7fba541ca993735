#pragma once

#include <exception>
#include <memory>
#include <optional>

#include "core/media/decode/live_decoder.hpp"
#include "core/media/io/damage.hpp"

namespace blitlens {

/// Reads every frame of a live input in order, on the caller's thread, and leaves out the sound.
/// Every Error names the input.
class LiveReader : Immovable {
 public:
  /// Blocks until the streams are known. `stop` is LiveDemuxer's.
  LiveReader(const Input& input, DecoderOptions decoder, const std::stop_token& stop = {},
             const LiveOptions& options = {});

  const MediaInfo& info() const { return demuxer_->info(); }
  DecoderReport decoder() const { return decoder_.report(); }
  const Damage& damage() const { return damage_; }

  /// Blocks for the next frame, whose time counts from the first. Empty at the end, and after a
  /// stop. If the input fails, the frames that have arrived come first, and then every call throws.
  std::optional<Frame> read();

 private:
  void feed();

  std::unique_ptr<LiveDemuxer> demuxer_;
  LiveDecoder decoder_;
  bool has_read_all_ = false;
  std::exception_ptr failure_;
  std::optional<Duration> first_time_;
  FrameNumber count_ = 0;
  Damage damage_;
};

}  // namespace blitlens
