#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <optional>
#include <vector>

#include "core/timing/ledger.hpp"

namespace blitlens {

struct Spread {
  Duration median{};
  Duration p95{};
};

/// By nearest rank, so both figures are times that occurred. Empty if there are no samples.
std::optional<Spread> spread_of(std::vector<Duration> samples);

struct StageSummary {
  Stage stage;
  std::optional<Spread> cpu;
  std::optional<Spread> gpu;

  /// Over the GPU's median, or the CPU's where that is the only one or a host transfer blocks for
  /// longer. None for decoding, which works ahead and so hides most of its time.
  std::optional<double> gigabytes_per_second() const;
};

struct FrameTime {
  Configuration configuration = 0;
  std::optional<Duration> whole;
};

struct Summary {
  Configuration configuration = 0;
  std::vector<StageSummary> stages;
  std::optional<Spread> whole;
  std::uint64_t host_bytes = 0;    ///< per frame
  std::vector<FrameTime> history;  ///< oldest first, across configurations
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

  std::size_t window_;
  Configuration configuration_ = 0;
  std::uint64_t host_bytes_ = 0;
  std::vector<Row> rows_;
  std::deque<FrameTime> history_;
};

}  // namespace blitlens
