#include "core/playback/latency_meter.hpp"

#include <algorithm>
#include <vector>

namespace blitlens {

void LatencyMeter::expect(FrameNumber number, Clock::time_point arrival) {
  constexpr std::size_t most_on_their_way = 8;
  const std::scoped_lock lock(mutex_);
  expected_.emplace_back(number, arrival);
  if (expected_.size() > most_on_their_way) {
    expected_.pop_front();
  }
}

void LatencyMeter::note_drawn(FrameNumber number, Clock::time_point now) {
  constexpr std::size_t most_latencies = 31;
  const std::scoped_lock lock(mutex_);
  const auto found = std::ranges::find(expected_, number, &decltype(expected_)::value_type::first);
  if (found == expected_.end()) {
    return;
  }
  latencies_.push_back(now - found->second);
  expected_.erase(expected_.begin(), found + 1);
  if (latencies_.size() > most_latencies) {
    latencies_.pop_front();
  }
}

void LatencyMeter::reset() {
  const std::scoped_lock lock(mutex_);
  expected_.clear();
  latencies_.clear();
}

std::optional<Duration> LatencyMeter::median() const {
  const std::scoped_lock lock(mutex_);
  std::vector<Duration> sorted(latencies_.begin(), latencies_.end());
  std::ranges::sort(sorted);
  return sorted.empty() ? std::nullopt : std::optional(sorted[sorted.size() / 2]);
}

}  // namespace blitlens
