#pragma once

#include <optional>

#include "core/base/frame_or_time.hpp"
#include "core/media/index/frame_index.hpp"

// Turns the positions that a user gives into frame numbers. Only a time needs the index, which may
// otherwise be null.
namespace blitlens {

/// The frames that an export covers.
struct FrameSpan {
  FrameNumber first = 0;
  std::optional<FrameNumber> last;  ///< inclusive; empty for the end of the video
  // Set where a time lies well inside a frame that a variable rate holds for long. That frame is
  // then shown only from `start`, or until `end`.
  std::optional<Duration> start;
  std::optional<Duration> end;
};

inline bool is_time(const std::optional<FrameOrTime>& position) {
  return position && std::holds_alternative<Duration>(*position);
}

/// Turns a position into a frame number. A time gives the frame that is on screen at that time, or
/// an Error if the video has ended by then.
FrameNumber frame_number_of(const FrameOrTime& position, const FrameIndex* index);

/// A frame number in `to` is included. A time is where the span ends, so a frame that starts just
/// then is not. Throws BadRequest if that leaves no frame, and otherwise as `frame_number_of`.
FrameSpan frame_span_of(const FrameOrTime& from, const std::optional<FrameOrTime>& to,
                        const FrameIndex* index);

}  // namespace blitlens
