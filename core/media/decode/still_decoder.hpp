#pragma once

#include <deque>
#include <future>
#include <memory>

#include "core/image/wide_integers.hpp"
#include "core/media/decode/frame_pool.hpp"
#include "core/media/demux/plain_frames.hpp"

namespace blitlens {

/// Decodes the frames that come from StillFiles, as Decoder does those that FFmpeg decodes. While
/// frames are asked for in order, it decodes the next few on other threads.
class StillDecoder : Immovable {
 public:
  struct Result {
    ffmpeg::FramePtr frame;
    Orientation orientation;
    std::optional<WideIntegers> integers;
  };

  /// `frames` and `fingerprints` must outlive the decoder. `pool` may be null.
  StillDecoder(const PlainFrames& frames, FileFingerprints& fingerprints,
               std::shared_ptr<FramePool> pool)
      : frames_(&frames), fingerprints_(&fingerprints), pool_(std::move(pool)) {}

  /// Blocks until the frame is decoded. Throws if that fails.
  Result decode(std::int64_t number);

 private:
  Result decode_now(std::int64_t number) const;

  const PlainFrames* frames_;
  FileFingerprints* fingerprints_;
  std::shared_ptr<FramePool> pool_;
  std::int64_t next_ = -1;                 // the frame after the latest
  std::int64_t run_ = 0;                   // how many frames in a row were asked for in order
  std::deque<std::future<Result>> ahead_;  // the frames from `next_` on
};

}  // namespace blitlens
