#include "core/playback/opening.hpp"

#include <utility>

namespace blitlens {

std::optional<Frame> Opening::take_first_frame() {
  if (const SharedIndex index = request.time ? file_source->source().index : nullptr) {
    request.frame = index->frame_at(*request.time);
    request.time.reset();
    before_time.reset();
    file_source->seek(request.frame);
  }
  // Until there is an index, the only way to a time is through the frames before it.
  while (std::optional<Frame> frame = file_source->take()) {
    if (!request.time || frame->presentation.time + frame->presentation.duration > *request.time) {
      return frame;
    }
    before_time = std::move(frame);
  }
  const bool is_at_end =
      before_time && before_time->presentation.number + 1 == file_source->count();
  return is_at_end ? std::exchange(before_time, std::nullopt) : std::nullopt;
}

}  // namespace blitlens
