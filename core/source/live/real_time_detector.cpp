#include "core/source/live/real_time_detector.hpp"

#include <algorithm>
#include <functional>
#include <vector>

namespace blitlens {
namespace {

using namespace std::chrono_literals;

constexpr Duration window_length = 1s;
constexpr Duration most_jitter = 120ms;
/// The burst that follows a stall only restores the usual lead, so it stays below this.
constexpr Duration most_gain = 500ms;

}  // namespace

std::optional<Duration> RealTimeDetector::catch_up_time(Duration position,
                                                        Clock::time_point now) const {
  // From here, playback would reach the newest frame just as the next burst is due.
  const Duration latest =
      newest_.time() - std::max<Duration>(burst_length_ - (now - newest_.arrival), Duration{});
  return is_real_time_in_bursts() && position < latest - slack()
             ? std::optional(latest - slack() / 2)
             : std::nullopt;
}

void RealTimeDetector::add(Duration time, Clock::time_point arrival) {
  constexpr std::size_t fewest_samples = 3;

  const Duration lead = time - arrival.time_since_epoch();
  add_to_bursts({arrival, lead});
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
  } else if (highest.lead <= baseline + most_jitter && !is_amid_bursts()) {
    is_real_time_ = true;  // slower than real time, with no backlog left to pace
  }
}

void RealTimeDetector::note_wait() {
  window_.clear();
  bursts_.clear();
}

void RealTimeDetector::add_to_bursts(const Sample& sample) {
  constexpr std::size_t most_bursts = 32;
  const Duration silence = bursts_.empty() ? Duration{} : sample.arrival - newest_.arrival;
  if (bursts_.empty() || silence > most_jitter) {
    judge_bursts();
    bursts_.push_back({sample, sample, silence});
  }
  if (bursts_.size() > most_bursts) {
    bursts_.pop_front();
  }
  bursts_.back().last = newest_ = sample;
  if (usual_peak_ && sample.lead > *usual_peak_ + slack()) {
    usual_peak_.reset();
  }
}

/// Called when all the bursts are complete.
void RealTimeDetector::judge_bursts() {
  constexpr std::size_t fewest_bursts = 3;
  constexpr std::size_t recent_bursts = 8;
  constexpr Duration shortest_span = 3s;
  if (bursts_.size() < fewest_bursts) {
    return;
  }
  std::vector<Duration> lengths;
  for (auto each = bursts_.rbegin(); each != bursts_.rend() && lengths.size() < recent_bursts;
       ++each) {
    lengths.push_back(std::max(each->silence_before, each->last.time() - each->first.time()));
  }
  std::ranges::sort(lengths, std::greater());
  burst_length_ = lengths[1];  // the longest may be a backlog, as at the start or after a stall

  const Sample& latest = bursts_.back().last;
  const auto earlier = std::find_if(
      bursts_.rbegin() + fewest_bursts - 1, bursts_.rend(),
      [&](const Burst& burst) { return latest.arrival - burst.last.arrival >= shortest_span; });
  if (earlier == bursts_.rend()) {
    return;
  }
  // The longer an HLS segment is, the less exactly it is fetched.
  const Duration tolerance = (latest.arrival - earlier->last.arrival) / 25;
  if (std::all_of(bursts_.rbegin(), earlier, [&](const Burst& burst) {
        return abs(burst.last.lead - earlier->last.lead) <= tolerance;
      })) {
    usual_peak_ = latest.lead;
  }
}

/// Whether the lead is rising, or has just fallen in the silence after a burst.
bool RealTimeDetector::is_amid_bursts() const {
  const auto has_risen = [](const Sample& from, const Sample& to) {
    return to.lead > from.lead + most_jitter;
  };
  const bool follows_a_silence =
      bursts_.size() > 1 && newest_.arrival - bursts_.back().first.arrival < window_length;
  const auto previous = bursts_.end() - (follows_a_silence ? 2 : 1);
  return has_risen(window_.front(), newest_) ||
         (follows_a_silence && has_risen(previous->first, previous->last));
}

Duration RealTimeDetector::slack() const {
  return std::max(most_gain, burst_length_ / 2);
}

}  // namespace blitlens
