#include "core/timing/statistics.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

namespace blitlens {
namespace {

template <class T>
void push_within(std::size_t window, std::deque<T>& samples, const std::optional<T>& sample) {
  if (!sample) {
    return;
  }
  samples.push_back(*sample);
  if (samples.size() > window) {
    samples.pop_front();
  }
}

std::optional<Duration> median_of(const std::optional<Spread>& spread) {
  return spread ? std::optional(spread->median) : std::nullopt;
}

/// `parts` have a `stage` and a `cost()`.
std::optional<Breakdown> divide(std::optional<Duration> time, const auto& parts) {
  if (!time) {
    return std::nullopt;
  }
  const Duration whole = *time;
  Breakdown shares;
  for (const auto& part : parts) {
    if (part.stage.kind == StageKind::copy) {
      shares.transfer += part.cost();
    } else if (part.stage.kind == StageKind::kernel) {
      shares.kernel += part.cost();
    }
  }
  // They come to more where frames overlap, or by a little because their clocks differ.
  if (const Duration work = shares.transfer + shares.kernel; work > whole) {
    shares.kernel = std::chrono::round<Duration>(whole * (in_ms(shares.kernel) / in_ms(work)));
    shares.transfer = whole - shares.kernel;
  }
  shares.synchronisation = whole - shares.transfer - shares.kernel;
  return shares;
}

}  // namespace

std::optional<Spread> spread_of(std::vector<Duration> samples) {
  if (samples.empty()) {
    return std::nullopt;
  }
  std::ranges::sort(samples);
  const auto percentile = [&](std::size_t percent) {
    return samples[(((samples.size() * percent) + 99) / 100) - 1];
  };
  return Spread{percentile(50), percentile(95),
                std::reduce(samples.begin(), samples.end()) / std::ssize(samples)};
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

std::optional<Duration> Statistics::own_time(const Ledger& ledger) {
  if (!ledger.whole || !ledger.start) {
    return ledger.whole;
  }
  const Clock::time_point end = *ledger.start + *ledger.whole;
  return std::max(end - std::max(*ledger.start, std::exchange(last_end_, end)), Duration{});
}

void Statistics::add(const Ledger& ledger) {
  if (ledger.configuration < configuration_) {
    return;
  }
  if (ledger.configuration != configuration_ ||
      !std::ranges::equal(rows_, ledger.entries, {}, &Row::stage, &Entry::stage)) {
    configuration_ = ledger.configuration;
    host_bytes_ = ledger.host_bytes();
    wholes_.clear();
    own_times_.clear();
    rows_.clear();
    for (const Entry& entry : ledger.entries) {
      rows_.push_back({entry.stage});
    }
  }
  for (std::size_t i = 0; i < rows_.size(); ++i) {
    push_within(window_, rows_[i].cpu, ledger.entries[i].cpu);
    push_within(window_, rows_[i].gpu, ledger.entries[i].gpu);
  }
  push_within(window_, wholes_, ledger.whole);
  const std::optional<Duration> own = own_time(ledger);
  push_within(window_, own_times_, own);
  push_within<FrameTime>(
      window_, history_,
      FrameTime{ledger.configuration, ledger.change, divide(own, ledger.entries)});
}

Summary Statistics::summary() const {
  Summary summary{.configuration = configuration_,
                  .whole = spread_of({wholes_.begin(), wholes_.end()}),
                  .host_bytes = host_bytes_,
                  .history = {history_.begin(), history_.end()}};
  for (const Row& row : rows_) {
    summary.stages.push_back({row.stage, spread_of({row.cpu.begin(), row.cpu.end()}),
                              spread_of({row.gpu.begin(), row.gpu.end()})});
  }
  summary.breakdown =
      divide(median_of(spread_of({own_times_.begin(), own_times_.end()})), summary.stages);
  return summary;
}

}  // namespace blitlens
