#pragma once

#include <deque>
#include <functional>
#include <vector>

#include "core/media/frame_index.hpp"
#include "core/pipeline/course.hpp"

namespace blitlens {

/// Shares the way ahead among several decoders, and gives their frames back in order. The course is
/// cut into legs at keyframes. Each leg is one decoder's, and its frames wait here for their turn.
/// It has no thread, lock or file.
///
/// Room for those frames is what limits the speed. So a leg is decoded no sooner than it has to be:
/// the farther off it is, the less of it may be done. Staggered like that, k decoders on legs of n
/// frames need room for n(k-1)/2 frames, and not for n(k-1).
class Relay {
 public:
  struct Means {
    SharedIndex index;  ///< complete
    int decoders = 1;   ///< numbered from 0
    FrameNumber room = 0;
  };
  /// Whether these frames can be had without decoding. The relay ends before such a leg.
  using IsKept = std::function<bool(FrameRange)>;

  /// Its frames are `first` and those that follow in the course. It has no legs until `plan`.
  Relay(Means means, const Course& course, FrameNumber first);

  /// Whether there is enough to share out, and enough room, to be faster than one decoder.
  bool is_worthwhile() const;
  bool is_over() const { return legs_.empty(); }
  /// How many it has had at work at once.
  int decoders() const { return decoders_used_; }
  /// How many frames its present legs have in all.
  FrameNumber reach() const;
  /// How many are waiting. Never more than there is room for.
  FrameNumber held() const;

  /// The frame that this decoder is to read now, if any.
  std::optional<FrameNumber> job(int decoder) const;
  /// Only the frame that `job` names.
  void deliver(int decoder, Frame frame);

  /// Empty if the next frame has not come yet.
  std::optional<Frame> take();
  /// Adds legs in place of those that have been taken.
  void plan(const IsKept& is_kept);
  /// All that are waiting.
  std::vector<Frame> break_up() &&;

 private:
  /// Always decoded forwards. The counts are of frames from its start.
  struct Leg {
    FrameRange frames;
    FrameNumber quota = 0;    ///< as far as it may get while the legs before it remain
    FrameNumber granted = 0;  ///< as far as there is room set aside for
    FrameNumber decoded = 0;
    std::deque<Frame> waiting;
    std::optional<int> decoder;

    FrameNumber length() const { return frames.last - frames.first + 1; }
    FrameNumber room_taken() const { return granted - decoded + std::ssize(waiting); }
  };

  FrameRange leg_from(FrameNumber number) const;
  FrameNumber room_for_later_legs() const;
  void set_quotas();
  void grant();
  std::optional<int> idle_decoder() const;

  Means means_;
  Course course_;
  std::deque<Leg> legs_;
  std::optional<FrameNumber> unplanned_;  // the first frame after them
  int decoders_used_ = 0;
};

}  // namespace blitlens
