#include "core/export/blocking_feed.hpp"

#include <utility>

#include "core/base/error.hpp"

namespace blitlens {

std::optional<Frame> BlockingFeed::take(const std::stop_token& stop) {
  while (!stop.stop_requested()) {
    if (std::optional<Frame> frame = feed_.take()) {
      const FrameNumber number = frame->presentation.number;
      if (const FrameNumber due = std::exchange(next_, number + 1).value_or(number);
          number != due && number != 0) {
        throw Error("frame {} came in place of frame {}", number, due);
      }
      return frame;
    }
    if (const std::optional<std::string> failure = feed_.take_failure()) {
      throw Error("{}", *failure);
    }
    std::unique_lock lock(mutex_);
    changed_.wait(lock, stop, [this] { return std::exchange(has_changed_, false); });
  }
  return std::nullopt;
}

Frame BlockingFeed::take() {
  return take({}).value_or(Frame{});
}

void BlockingFeed::on_change() {
  const std::scoped_lock lock(mutex_);
  has_changed_ = true;
  changed_.notify_one();
}

}  // namespace blitlens
