#include "core/source/blocking_source.hpp"

#include "core/base/error.hpp"

namespace blitlens {

std::optional<Frame> BlockingSource::take(const std::stop_token& stop) {
  while (!stop.stop_requested()) {
    std::optional<Frame> frame = file_source_.take();
    if (frame) {
      const FrameNumber number = frame->presentation.number;
      const FrameNumber expected = next_.value_or(number);
      next_ = number + 1;
      if (number != expected && number != 0) {
        throw Error("the decoder delivered frame {} when frame {} was expected", number, expected);
      }
      return frame;
    }
    const std::optional<std::string> failure = file_source_.take_failure();
    if (failure) {
      throw Error("{}", *failure);
    }
    std::unique_lock lock(mutex_);
    changed_.wait(lock, stop, [this] { return has_changed_; });
    has_changed_ = false;
  }
  return std::nullopt;
}

Frame BlockingSource::take() {
  return take({}).value_or(Frame{});
}

void BlockingSource::on_change() {
  const std::scoped_lock lock(mutex_);
  has_changed_ = true;
  changed_.notify_one();
}

}  // namespace blitlens
