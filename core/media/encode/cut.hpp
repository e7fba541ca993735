#pragma once

#include <optional>

#include "core/base/time.hpp"
#include "core/image/frame.hpp"

namespace blitlens {

/// The part of a video that is exported, and where it lies in the output.
struct Cut {
  FrameNumber first_frame = 0;
  Duration start{};  ///< that frame's media time
  /// Empty if it goes on to the end. It may be an estimate, where there is no index.
  std::optional<Duration> length;
  /// The first frame's time in the output. Sound that plays before a whole video comes first.
  Duration lead{};

  bool is_whole() const { return first_frame == 0 && !length; }
  Duration output_time(Duration media_time) const { return media_time - start + lead; }
  /// In the output.
  Duration end() const { return length ? lead + *length : Duration::max(); }
};

}  // namespace blitlens
