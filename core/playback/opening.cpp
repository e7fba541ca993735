#include "core/playback/opening.hpp"

#include <algorithm>
#include <utility>

#include "core/base/interrupt_scope.hpp"
#include "core/base/path_in_errors.hpp"

namespace blitlens {

KindLookup::KindLookup(const Input& input, std::function<void()> on_done) {
  std::packaged_task<InputKind()> task(
      [input] { return with_path_in_errors(input.path, [&] { return kind_of(input); }); });
  kind_ = task.get_future();
  thread_ = std::jthread(
      [task = std::move(task), on_done = std::move(on_done)](const std::stop_token& stop) mutable {
        const InterruptScope scope(stop);
        task();
        on_done();
      });
}

bool KindLookup::is_done() const {
  return kind_.wait_for(Duration{}) == std::future_status::ready;
}

std::optional<Frame> Opening::take_first_frame() {
  const auto go_to = [this](FrameNumber number) {
    request.frame = number;
    request.time.reset();
    before_time.reset();
    source->seek(number);
  };
  if (const SharedIndex index = source->source().index; index && request.time) {
    go_to(index->frame_at(*request.time));
  }
  // Until there is an index, the only way to a time is through the frames before it.
  while (std::optional<Frame> frame = source->take()) {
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
  const bool is_at_end = before_time && before_time->presentation.number + 1 == source->count();
  return is_at_end ? std::exchange(before_time, std::nullopt) : std::nullopt;
}

}  // namespace blitlens
