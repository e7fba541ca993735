#include "core/source/live/real_time_detector.hpp"

#include <algorithm>

namespace blitlens {

void RealTimeDetector::add(Duration time, Clock::time_point arrival) {
  using namespace std::chrono_literals;
  constexpr Duration window_length = 1s;
  constexpr std::size_t fewest_samples = 3;
  constexpr Duration most_jitter = 120ms;
  // The burst that follows a stall only restores the usual lead, so it stays below this.
  constexpr Duration most_gain = 500ms;

  const Duration lead = time - arrival.time_since_epoch();
  const Duration baseline = baseline_.value_or(lead);
  baseline_ = baseline;
  if (is_real_time_ && lead > baseline + most_gain) {
    is_real_time_ = false;
    window_.clear();
  }

  window_.push_back({arrival, lead});
  while (window_.size() > fewest_samples && window_[1].arrival <= arrival - window_length) {
    window_.pop_front();
  }
  if (window_.size() < fewest_samples || window_.front().arrival > arrival - window_length) {
    return;
  }
  const auto [lowest, highest] = std::ranges::minmax(window_, {}, &Sample::lead);
  if (highest.lead - lowest.lead <= most_jitter) {
    is_real_time_ = true;
    baseline_ = highest.lead;
  } else if (highest.lead <= baseline + most_jitter) {
    is_real_time_ = true;  // slower than real time, with no backlog left to pace
  }
}

}  // namespace blitlens
