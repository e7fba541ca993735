#pragma once

#include <functional>
#include <memory>

#include "core/media/decode/linear_decoder.hpp"

namespace blitlens {

/// Decodes damaged parts of a file a second time, in a way that always gives the same pictures. The
/// normal decoder's output for damaged data depends on where it started, on what its buffers held
/// before, and on thread timing.
class RepeatableDecoder {
 public:
  RepeatableDecoder(Input input, std::shared_ptr<FramePool> pool)
      : input_(std::move(input)), pool_(std::move(pool)) {}

  /// Replaces the picture of a frame that has `repeat_from`. Returns false if `give_up` returns
  /// true first. `number` is the frame's number: stepping forwards within a GOP decodes one frame,
  /// and stepping back decodes the GOP again.
  bool repeat(Decoded& decoded, FrameNumber number, const std::function<bool()>& give_up);

 private:
  void start_at(const PacketMark& keyframe);

  Input input_;
  std::shared_ptr<FramePool> pool_;
  std::unique_ptr<LinearDecoder> decoder_;
  std::optional<std::int64_t> started_at_;  // the ordinal of the keyframe at which decoding started
  FrameNumber latest_number_ = 0;
};

}  // namespace blitlens
