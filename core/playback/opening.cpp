#include "core/playback/opening.hpp"

#include <algorithm>
#include <utility>

namespace blitlens {

std::optional<Frame> Opening::take_first_frame() {
  const auto go_to = [this](FrameNumber number) {
    request.frame = number;
    request.time.reset();
    before_time.reset();
    file_source->seek(number);
  };
  if (const SharedIndex index = file_source->source().index; index && request.time) {
    go_to(index->frame_at(*request.time));
  }
  // Until there is an index, the only way to a time is through the frames before it.
  while (std::optional<Frame> frame = file_source->take()) {
    if (!request.time) {
      return frame;
    }
    // A frame's own duration may be nominal, so only the next frame shows where it ends.
    constexpr std::chrono::microseconds rounding(500);
    if (frame->presentation.time > *request.time + rounding) {
      go_to(std::max<FrameNumber>(frame->presentation.number - 1, 0));
      continue;
    }
    before_time = std::move(frame);
  }
  const bool is_at_end =
      before_time && before_time->presentation.number + 1 == file_source->count();
  return is_at_end ? std::exchange(before_time, std::nullopt) : std::nullopt;
}

}  // namespace blitlens
