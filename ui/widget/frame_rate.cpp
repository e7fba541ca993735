#include "ui/widget/frame_rate.hpp"

namespace blitlens::ui {

void FrameRate::add(FrameNumber step) {
  // A larger step is a seek, and a negative step is a loop.
  constexpr FrameNumber longest_skip = 30;
  const auto now = Clock::now();
  recent_.push_back({now, step > 0 && step <= longest_skip ? step : 1});
  while (recent_.size() > 2 && now - recent_.front().time > std::chrono::seconds(2)) {
    recent_.pop_front();
  }
}

std::optional<double> FrameRate::per_second() const {
  if (recent_.size() < 2) {
    return std::nullopt;
  }
  return static_cast<double>(recent_.size() - 1) /
         in_seconds(recent_.back().time - recent_.front().time);
}

double FrameRate::skipped_fraction() const {
  FrameNumber passed = 0;
  for (const Drawn& drawn : recent_) {
    passed += drawn.step;
  }
  return passed > 0 ? 1 - (static_cast<double>(recent_.size()) / static_cast<double>(passed)) : 0;
}

}  // namespace blitlens::ui
