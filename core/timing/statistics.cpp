#include "core/timing/statistics.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

namespace blitlens {
namespace {

template <class T>
void push_to_window(std::size_t window, std::deque<T>& samples, const std::optional<T>& sample) {
  if (!sample) {
    return;
  }
  samples.push_back(*sample);
  if (samples.size() > window) {
    samples.pop_front();
  }
}

std::optional<Duration> median_of(const std::optional<TimeDistribution>& spread) {
  return spread ? std::optional(spread->median) : std::nullopt;
}

/// Splits `time` into transfer, kernel and synchronisation time. Each of `parts` has a `stage` and
/// a `cost()`.
std::optional<Breakdown> breakdown_of(std::optional<Duration> time, const auto& parts) {
  if (!time) {
    return std::nullopt;
  }
  const Duration whole = *time;
  Breakdown shares;
  for (const auto& part : parts) {
    if (part.stage.kind == StageKind::copy) {
      shares.transfer += part.cost();
      shares.host_transfer += part.stage.crosses_host() ? part.cost() : Duration{};
    } else if (part.stage.kind == StageKind::kernel) {
      shares.kernel += part.cost();
    }
  }
  // Scale the shares down if they exceed the whole. That happens when frames overlap, or slightly
  // because the stages are timed on different clocks.
  if (const Duration work = shares.transfer + shares.kernel; work > whole) {
    const auto scaled = [&](Duration part) {
      return std::chrono::round<Duration>(whole * (in_ms(part) / in_ms(work)));
    };
    shares.transfer = scaled(shares.transfer);
    shares.host_transfer = scaled(shares.host_transfer);
    shares.kernel = whole - shares.transfer;
  }
  shares.synchronisation = whole - shares.transfer - shares.kernel;
  return shares;
}

}  // namespace

std::optional<TimeDistribution> distribution_of(std::vector<Duration> samples) {
  if (samples.empty()) {
    return std::nullopt;
  }
  std::ranges::sort(samples);
  const auto percentile = [&](std::size_t percent) {
    return samples[(((samples.size() * percent) + 99) / 100) - 1];
  };
  return TimeDistribution{percentile(50), percentile(95),
                          std::reduce(samples.begin(), samples.end()) / std::ssize(samples),
                          percentile(5)};
}

Duration StageSummary::cost() const {
  return stage.cost(median_of(cpu), median_of(gpu));
}

std::optional<double> StageSummary::gigabytes_per_second() const {
  if (stage.kind == StageKind::decode || stage.bytes == 0 || cost() <= Duration::zero()) {
    return std::nullopt;
  }
  return static_cast<double>(stage.bytes) / in_seconds(cost()) / 1e9;
}

std::optional<double> StageSummary::peak_gigabytes_per_second() const {
  const auto fastest = [](std::optional<TimeDistribution> times) {
    if (times && times->p5 > Duration::zero()) {  // zero is below the clock's resolution
      times->median = times->p5;
    }
    return times;
  };
  return StageSummary{stage, fastest(cpu), fastest(gpu)}.gigabytes_per_second();
}

std::optional<Duration> Statistics::own_time(const FrameTimings& timings) {
  if (!timings.whole || !timings.start) {
    return timings.whole;
  }
  const Clock::time_point end = *timings.start + *timings.whole;
  return std::max(end - std::max(*timings.start, std::exchange(last_end_, end)), Duration{});
}

void Statistics::add(const FrameTimings& timings) {
  if (timings.generation < generation_) {
    return;
  }
  if (timings.generation != generation_ ||
      !std::ranges::equal(rows_, timings.stages, {}, &Row::stage, &StageTiming::stage)) {
    generation_ = timings.generation;
    host_bytes_ = timings.host_bytes();
    own_times_.clear();
    queued_times_.clear();
    rows_.clear();
    for (const StageTiming& timing : timings.stages) {
      rows_.push_back({timing.stage});
    }
  }
  for (std::size_t i = 0; i < rows_.size(); ++i) {
    push_to_window(window_, rows_[i].cpu, timings.stages[i].cpu);
    push_to_window(window_, rows_[i].gpu, timings.stages[i].gpu);
  }
  const std::optional<Duration> own = own_time(timings);
  push_to_window(window_, own_times_, own);
  if (own && timings.whole) {
    push_to_window<Duration>(window_, queued_times_, *timings.whole - *own);
  }
  push_to_window<FrameTime>(
      window_, history_,
      FrameTime{timings.generation, timings.change, breakdown_of(own, timings.stages)});
}

Summary Statistics::summary() const {
  Summary summary{.generation = generation_,
                  .frame_time = distribution_of({own_times_.begin(), own_times_.end()}),
                  .queued = distribution_of({queued_times_.begin(), queued_times_.end()}),
                  .host_bytes = host_bytes_,
                  .history = {history_.begin(), history_.end()}};
  for (const Row& row : rows_) {
    summary.stages.push_back({row.stage, distribution_of({row.cpu.begin(), row.cpu.end()}),
                              distribution_of({row.gpu.begin(), row.gpu.end()})});
  }
  summary.breakdown = breakdown_of(median_of(summary.frame_time), summary.stages);
  return summary;
}

}  // namespace blitlens
