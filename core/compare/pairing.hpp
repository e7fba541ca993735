#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/media/index/frame_index.hpp"

namespace blitlens {

/// When the frames of one video are shown, as far as that is known.
struct VideoTiming {
  Ratio rate{25, 1};  ///< nominal
  /// False for raw frames and images at the default rate, which is only an assumption.
  bool has_own_rate = true;
  SharedIndex index;  ///< null until the index is complete

  /// `index` may be null or partial.
  static VideoTiming of(const MediaInfo& info, SharedIndex index);

  std::optional<FrameNumber> count() const;
  /// When a frame starts. Outside the index, the nominal rate continues it.
  Duration time_of(FrameNumber number) const;
  /// The last frame that starts at or before `time`. It may lie outside the video.
  FrameNumber frame_at(Duration time) const;
};

/// The rule for which frame of B goes with each frame of A. It is a value, and cheap to copy.
///
/// A positive offset is the number of frames that B has before A begins, and a negative one counts
/// those that A has before B begins. Until both indexes are complete the rule rests on the nominal
/// rates, so make it again when an index arrives.
class Pairing {
 public:
  enum class Rule : std::uint8_t {
    by_number,  ///< frame n of A goes with frame n + offset of B
    by_time,    ///< with the frame of B that is nearest in time, since the rates differ
    still,      ///< B is one picture, which goes with every frame of A whatever the offset
  };

  Pairing() = default;
  /// Takes time in proportion to the videos' length.
  Pairing(VideoTiming a, VideoTiming b, FrameNumber offset);

  Rule rule() const { return rule_; }
  FrameNumber offset() const { return offset_; }
  const VideoTiming& a() const { return a_; }
  const VideoTiming& b() const { return b_; }

  /// The frame of B that goes with a frame of A, or empty if B has none. It never decreases as
  /// `number` grows.
  std::optional<FrameNumber> partner_of(FrameNumber number) const;

  /// The frame of A that is nearest in time to a frame of B. It may lie outside A.
  FrameNumber nearest_in_a(FrameNumber number) const;
  /// The offset at which these two frames are partners, as nearly as the rule allows.
  FrameNumber offset_that_pairs(FrameNumber in_a, FrameNumber in_b) const;
  /// The same rule at another offset. It takes constant time.
  Pairing moved_to(FrameNumber offset) const;

  /// The frames of A that have a partner. Empty if none has, or if A's length is not known yet.
  std::optional<FrameRange> paired() const;
  /// The frames at the start and the end of each video that have no partner. Empty until both
  /// lengths are known.
  std::vector<FrameRange> unpaired_in_a() const;
  std::vector<FrameRange> unpaired_in_b() const;

  /// A sentence about the rule, such as "Frames are paired by time, since A has 30 frames a second
  /// and B has 60". Empty if frames are paired by number, and the rates agree.
  std::string describe_rule() const;

 private:
  FrameNumber position_in_b(FrameNumber number) const;
  FrameNumber nearest_in_b(FrameNumber number) const;
  bool is_retimed() const;
  bool keeps_step() const;

  VideoTiming a_;
  VideoTiming b_;
  FrameNumber offset_ = 0;
  Duration shift_{};  // added to a time in A to get the time in B
  Rule rule_ = Rule::by_number;
};

/// Such as "frames 0 to 2 and 298". Empty if there are none.
std::string describe(const std::vector<FrameRange>& frames);

}  // namespace blitlens
