#include "core/playback/current_frame.hpp"

#include <utility>

namespace blitlens {

void CurrentFrame::set(Frame frame) {
  frame_ = std::move(frame);
  needs_rendering_ = true;
}

void CurrentFrame::select_field(bool is_second) {
  if (frame_ && frame_->is_second_field != is_second) {
    frame_->is_second_field = is_second;
    needs_rendering_ = true;
  }
}

std::optional<Frame> CurrentFrame::release() {
  return std::exchange(frame_, std::nullopt);
}

bool CurrentFrame::render_by(Clock::time_point deadline) {
  // If there is no strategy, FallbackPolicy has told the user that none works.
  if (pipeline_->strategy() == nullptr || !frame_) {
    return false;
  }
  bool was_slow = false;
  if (needs_rendering_) {
    needs_rendering_ = false;
    was_slow = pipeline_->submit(*frame_);
  }
  pipeline_->publish_by(deadline);
  return was_slow;
}

void CurrentFrame::probe(std::optional<Point> pixel) {
  if (pixel != probed_) {
    probed_ = pixel;
    read_from_.reset();
  }
}

void CurrentFrame::update_reading(Duration max_age) {
  const auto now = Clock::now();
  if (!probed_) {
    reading_.reset();
  } else if (read_from_ != pipeline_->published() && (!read_from_ || now - read_at_ >= max_age)) {
    read_from_ = pipeline_->published();
    read_at_ = now;
    reading_ = pipeline_->read_pixel(*probed_);
  }
}

}  // namespace blitlens
