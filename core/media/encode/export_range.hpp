#pragma once

#include <optional>

#include "core/base/time.hpp"
#include "core/image/frame.hpp"

namespace blitlens {

/// The part of a video that is exported, and where it lies in the output.
struct ExportRange {
  FrameNumber first_frame = 0;
  Duration start{};  ///< the first frame's media time
  /// Empty if the range runs to the end of the video.
  std::optional<Duration> length;
  bool is_length_exact = false;      ///< without an index, the length is an estimate
  bool starts_inside_frame = false;  ///< `start` is later than the first frame's own time
  /// The first frame's time in the output. Positive if a whole video is exported and its audio
  /// starts before its first frame.
  Duration lead{};

  bool is_whole() const { return first_frame == 0 && !starts_inside_frame && !length; }
  Duration output_time(Duration media_time) const { return media_time - start + lead; }
  /// When the range ends, in output time.
  Duration end() const { return length ? lead + *length : Duration::max(); }
};

}  // namespace blitlens
