#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <utility>

#include "core/source/frame_source.hpp"

namespace blitlens {

/// Gets frames from a source by number, and never waits. While the numbers follow the playback
/// order, repeat or skip a little, the source does not seek and so can decode ahead.
class PartnerReader {
 public:
  /// `source` must have been started at frame `first`, with `order`.
  PartnerReader(std::unique_ptr<FrameSource> source, FrameNumber first, const PlaybackOrder& order)
      : source_(std::move(source)), order_(order), sought_(first) {}

  /// The second video's source. Change its order and position only through this class.
  FrameSource& source() const { return *source_; }
  void set_order(const PlaybackOrder& order);

  /// Seeks to a frame, unless it is the one that was taken or sought last.
  void seek(FrameNumber number);
  /// Whether the frame can be had without decoding.
  bool has(FrameNumber number) const { return holds(number) || source_->has(number); }

  enum class State : std::uint8_t { ready, decoding, beyond_end };
  /// Moves towards a frame. Call it again whenever the source has changed, until it is ready.
  State poll(FrameNumber number);
  /// Returns a frame for which `poll` has just answered `ready`. It can be taken repeatedly.
  Frame take(FrameNumber number);
  /// Lets go of the frame that was taken last.
  void release() { held_.reset(); }

 private:
  bool holds(FrameNumber number) const;
  bool is_coming_soon(FrameNumber number) const;
  std::optional<Frame> take_next();

  std::unique_ptr<FrameSource> source_;
  PlaybackOrder order_;
  std::optional<FrameNumber> sought_;  // until a frame is taken
  FrameNumber taken_ = 0;
  std::optional<Frame> held_;
};

}  // namespace blitlens
