#include "core/timing/statistics.hpp"

#include <algorithm>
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

}  // namespace

std::optional<Spread> spread_of(std::vector<Duration> samples) {
  if (samples.empty()) {
    return std::nullopt;
  }
  std::ranges::sort(samples);
  const auto percentile = [&](std::size_t percent) {
    return samples[(((samples.size() * percent) + 99) / 100) - 1];
  };
  return Spread{percentile(50), percentile(95)};
}

std::optional<double> StageSummary::gigabytes_per_second() const {
  Duration taken = gpu.value_or(Spread{}).median;
  if (!gpu || stage.crosses_host()) {
    taken = std::max(taken, cpu.value_or(Spread{}).median);
  }
  if (stage.kind == StageKind::decode || stage.bytes == 0 || taken <= Duration::zero()) {
    return std::nullopt;
  }
  return static_cast<double>(stage.bytes) / in_seconds(taken) / 1e9;
}

void Statistics::add(const Ledger& ledger) {
  if (ledger.configuration < configuration_) {
    return;
  }
  if (ledger.configuration != configuration_ ||
      !std::ranges::equal(rows_, ledger.entries, {}, &Row::stage, &Entry::stage)) {
    configuration_ = ledger.configuration;
    host_bytes_ = ledger.host_bytes();
    rows_.clear();
    for (const Entry& entry : ledger.entries) {
      rows_.push_back({entry.stage});
    }
  }
  for (std::size_t i = 0; i < rows_.size(); ++i) {
    push_within(window_, rows_[i].cpu, ledger.entries[i].cpu);
    push_within(window_, rows_[i].gpu, ledger.entries[i].gpu);
  }
  push_within<FrameTime>(window_, history_, FrameTime{ledger.configuration, ledger.whole});
}

Summary Statistics::summary() const {
  Summary summary{.configuration = configuration_,
                  .host_bytes = host_bytes_,
                  .history = {history_.begin(), history_.end()}};
  for (const Row& row : rows_) {
    summary.stages.push_back({row.stage, spread_of({row.cpu.begin(), row.cpu.end()}),
                              spread_of({row.gpu.begin(), row.gpu.end()})});
  }
  std::vector<Duration> wholes;
  for (const FrameTime& frame : history_) {
    if (frame.configuration == configuration_ && frame.whole) {
      wholes.push_back(*frame.whole);
    }
  }
  summary.whole = spread_of(std::move(wholes));
  return summary;
}

}  // namespace blitlens
