#pragma once

#include <functional>
#include <memory>

#include "core/media/decode/linear_decoder.hpp"

namespace blitlens {

/// Decodes damaged stretches of a file a second time, in a way that always gives the same pictures.
/// What the usual decoder makes of damage depends on where it started, on what its buffers held
/// before, and on how its threads ran.
class RepeatableDecoder {
 public:
  RepeatableDecoder(Input input, std::shared_ptr<FramePool> pool)
      : input_(std::move(input)), pool_(std::move(pool)) {}

  /// Replaces the picture of a frame that has `repeat_from`. False if `give_up` says so first.
  /// `number` is the frame's: going forwards within a GOP costs one frame, and going back the GOP.
  bool repeat(Decoded& decoded, FrameNumber number, const std::function<bool()>& give_up);

 private:
  void start_at(const PacketMark& keyframe);

  Input input_;
  std::shared_ptr<FramePool> pool_;
  std::unique_ptr<LinearDecoder> decoder_;
  std::optional<std::int64_t> started_at_;  // the ordinal of that packet
  FrameNumber latest_number_ = 0;
};

}  // namespace blitlens
