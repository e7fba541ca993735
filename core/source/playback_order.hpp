#pragma once

#include <algorithm>
#include <optional>

#include "core/image/frame.hpp"

namespace blitlens {

/// A frame number past the end of any file, yet small enough to add to without overflow.
inline constexpr FrameNumber beyond_any_end = FrameNumber{1} << 48;

/// The order in which a file's frames are requested, and what the consumer needs with them.
struct PlaybackOrder {
  bool is_backward = false;
  bool wraps = true;               ///< true when playing, false when stepping
  std::optional<FrameRange> loop;  ///< used only if `wraps`; empty means the whole file
  /// Set for fast or backward playback, export and benchmarks, which may need more than the
  /// forward, real-time decoding that one decoder is made for. Allows parallel decoding.
  bool wants_max_throughput = false;
  Neighbours neighbours;  ///< that each frame must come with

  /// The range of frames played. `count` is the file's frame count, if known.
  FrameRange range(std::optional<FrameNumber> count) const {
    const FrameNumber last = count.value_or(beyond_any_end) - 1;
    return wraps && loop ? FrameRange{std::min(loop->first, last), std::min(loop->last, last)}
                         : FrameRange{0, last};
  }

  /// The frame to play after `number`. Empty if playback ends there.
  std::optional<FrameNumber> after(FrameNumber number, std::optional<FrameNumber> count) const {
    const FrameRange frames = range(count);
    if (const FrameNumber next = number + (is_backward ? -1 : 1); frames.contains(next)) {
      return next;
    }
    const FrameNumber start = is_backward ? frames.last : frames.first;
    return wraps && start != number ? std::optional(start) : std::nullopt;
  }

  bool operator==(const PlaybackOrder&) const = default;
};

}  // namespace blitlens
