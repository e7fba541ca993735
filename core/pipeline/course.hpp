#pragma once

#include <algorithm>
#include <optional>

#include "core/image/frame.hpp"

namespace blitlens {

/// Far beyond any file, yet safe to add to.
inline constexpr FrameNumber beyond_any_end = FrameNumber{1} << 48;

/// The order in which a file's frames are wanted, and how.
struct Course {
  bool is_backward = false;
  bool wraps = true;               ///< as playing does, and stepping does not
  std::optional<FrameRange> loop;  ///< heeded if it wraps; otherwise the whole file
  bool looks_back = false;         ///< each comes with its `previous`
  bool is_hurried = false;  ///< more is asked than a decoder is made for: real time, forwards

  /// The frames that it runs through. `count` is the file's, if that is known.
  FrameRange range(std::optional<FrameNumber> count) const {
    const FrameNumber last = count.value_or(beyond_any_end) - 1;
    return wraps && loop ? FrameRange{std::min(loop->first, last), std::min(loop->last, last)}
                         : FrameRange{0, last};
  }

  /// Empty if nothing follows.
  std::optional<FrameNumber> after(FrameNumber number, std::optional<FrameNumber> count) const {
    const FrameRange frames = range(count);
    if (const FrameNumber next = number + (is_backward ? -1 : 1); frames.contains(next)) {
      return next;
    }
    const FrameNumber start = is_backward ? frames.last : frames.first;
    return wraps && start != number ? std::optional(start) : std::nullopt;
  }

  bool operator==(const Course&) const = default;
};

}  // namespace blitlens
