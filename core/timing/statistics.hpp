#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <optional>
#include <string_view>
#include <vector>

#include "core/timing/ledger.hpp"

namespace blitlens {

struct Spread {
  Duration median{};
  Duration p95{};
  Duration mean{};
};

/// Median and p95 go by nearest rank, so both are times that occurred. Empty with no samples.
std::optional<Spread> spread_of(std::vector<Duration> samples);

struct StageSummary {
  Stage stage;
  std::optional<Spread> cpu;
  std::optional<Spread> gpu;

  /// Stage::cost of the medians.
  Duration cost() const;
  /// Bytes over cost. None for decoding, which works ahead and so hides most of its time.
  std::optional<double> gigabytes_per_second() const;
};

/// A frame's own time, divided up. That is the whole, less what it spent queued behind the frame
/// before. Within one frame each copy and kernel waits for the one before it, so they do add up.
/// Waits do not: they run beside the GPU's work.
struct Breakdown {
  Duration transfer{};
  Duration kernel{};
  Duration synchronisation{};  ///< the rest: launching, handing over, switching between APIs

  Duration whole() const { return transfer + kernel + synchronisation; }
};

struct FrameTime {
  Configuration configuration = 0;
  std::string_view change;  ///< as in Ledger
  std::optional<Breakdown> time;
};

struct Summary {
  Configuration configuration = 0;
  std::vector<StageSummary> stages;
  std::optional<Spread> whole;
  std::optional<Breakdown> breakdown;  ///< of the medians
  std::uint64_t host_bytes = 0;        ///< per frame
  std::vector<FrameTime> history;      ///< oldest first, across configurations
};

/// Sums up the latest ledgers of the latest configuration.
class Statistics {
 public:
  static constexpr std::size_t default_window = 240;

  explicit Statistics(std::size_t window = default_window) : window_(window) {}

  /// A ledger that arrives after one of a later configuration is ignored.
  void add(const Ledger& ledger);
  Summary summary() const;

 private:
  struct Row {
    Stage stage;
    std::deque<Duration> cpu;
    std::deque<Duration> gpu;
  };

  std::optional<Duration> own_time(const Ledger& ledger);

  std::size_t window_;
  Configuration configuration_ = 0;
  std::uint64_t host_bytes_ = 0;
  std::vector<Row> rows_;
  std::deque<Duration> wholes_;
  std::deque<Duration> own_times_;
  Clock::time_point last_end_;
  std::deque<FrameTime> history_;
};

}  // namespace blitlens
