#pragma once

#include <deque>
#include <functional>
#include <vector>

#include "core/media/index/frame_index.hpp"
#include "core/source/playback_order.hpp"

namespace blitlens {

/// Schedules the upcoming frames across several decoders, and returns them in playback order. The
/// frames are split at keyframes into segments. One decoder decodes each segment, and its frames
/// are buffered here until they are taken. This class has no thread, lock or file, and never
/// blocks.
///
/// Buffer space limits the speed, so a segment is decoded no earlier than necessary: the farther
/// ahead it is, the less of it may be decoded. With this staggering, k decoders on segments of n
/// frames need space for n(k-1)/2 frames instead of n(k-1).
class ParallelDecoder {
 public:
  struct Limits {
    SharedIndex index;  ///< must be complete
    int decoders = 1;   ///< how many; they are numbered from 0
    /// The most frames that may be buffered.
    FrameNumber room = 0;
  };
  /// Tells whether a range of frames is cached. Parallel decoding ends before a cached segment.
  using IsCached = std::function<bool(FrameRange)>;

  /// Covers `first` and the frames after it in `order`. There are no segments until `plan` is
  /// called.
  ParallelDecoder(Limits limits, const PlaybackOrder& order, FrameNumber first);

  /// Whether there are enough segments and buffer space to be faster than one decoder.
  bool is_worthwhile() const;
  bool is_over() const { return segments_.empty(); }
  /// The most decoders that have been working at once.
  int decoders() const { return decoders_used_; }
  /// The total length of the planned segments, in frames.
  FrameNumber frames_ahead() const;
  /// How many decoded frames are buffered. Never more than `Limits::room`.
  FrameNumber held() const;

  /// The frame that `decoder` should read now, if any.
  std::optional<FrameNumber> job(int decoder) const;
  /// Buffers a decoded frame, which must be the one that `job(decoder)` names.
  void deliver(int decoder, Frame frame);

  /// Removes the next frame in playback order. Empty if it is not ready.
  std::optional<Frame> take();
  /// Plans new segments to replace those that have been taken, and to keep the decoders busy while
  /// the next frame is late.
  void plan(const IsCached& is_cached);
  /// Ends parallel decoding and returns all buffered frames.
  std::vector<Frame> release_frames() &&;

 private:
  /// A range of frames for one decoder, always decoded forwards. The counts are in frames from the
  /// start of the range.
  struct Segment {
    FrameRange frames;
    FrameNumber quota = 0;    ///< frames allowed while earlier segments remain
    FrameNumber granted = 0;  ///< frames that have buffer space reserved
    FrameNumber decoded = 0;
    std::deque<Frame> waiting;
    std::optional<int> decoder;

    FrameNumber length() const { return frames.last - frames.first + 1; }
    FrameNumber room_taken() const { return granted - decoded + std::ssize(waiting); }
  };

  FrameRange segment_from(FrameNumber number) const;
  FrameNumber room_for_later_segments() const;
  bool is_held_up_by_the_first() const;
  void set_quotas();
  void grant();
  std::optional<int> idle_decoder() const;

  Limits limits_;
  PlaybackOrder order_;
  std::deque<Segment> segments_;
  std::optional<FrameNumber> unplanned_;  // the first frame after the planned segments
  int decoders_used_ = 0;
};

}  // namespace blitlens
