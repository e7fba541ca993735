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

bool CurrentFrame::render_by(const std::function<Clock::time_point()>& deadline,
                             const std::function<bool()>& has_next,
                             const std::function<void()>& play_next) {
  // If there is no strategy, FallbackPolicy has told the user that none works.
  if (pipeline_->strategy() == nullptr || !frame_) {
    return false;
  }
  bool was_slow = false;
  if (needs_rendering_) {
    needs_rendering_ = false;
    const auto take = [&] {
      play_next();
      std::optional<Frame> next = needs_rendering_ ? frame_ : std::nullopt;
      needs_rendering_ = false;
      return next;
    };
    was_slow = pipeline_->submit_batch(*frame_, {has_next, take});
  }
  pipeline_->publish_by(deadline());
  return was_slow;
}

void CurrentFrame::update_reading(Duration max_age) {
  pixel_probe_.update(pipeline_->published(), max_age,
                      [this](Point pixel) { return pipeline_->read_pixel(pixel); });
  region_probe_.update(pipeline_->published(), max_age,
                       [this](const Rect& area) { return pipeline_->read_region(area); });
}

}  // namespace blitlens
