#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <optional>
#include <string_view>
#include <vector>

#include "core/timing/frame_timings.hpp"

namespace blitlens {

struct TimeDistribution {
  Duration median{};
  Duration p95{};
  Duration mean{};
  Duration p5{};
};

/// The percentiles use the nearest-rank method, so they are actual samples. Empty with no samples.
std::optional<TimeDistribution> distribution_of(std::vector<Duration> samples);

struct StageSummary {
  Stage stage;
  std::optional<TimeDistribution> cpu;
  std::optional<TimeDistribution> gpu;

  /// Stage::cost applied to the median CPU and GPU times.
  Duration cost() const;
  /// Bytes divided by `cost`. Empty for decoding, which runs ahead and so hides most of its time.
  std::optional<double> gigabytes_per_second() const;
  /// The rate of the stage's fastest frames, which is never below `gigabytes_per_second`.
  std::optional<double> peak_gigabytes_per_second() const;
};

/// Splits up a frame's own time, which is its total time less the time spent queued behind the
/// previous frame. Within a frame, copies and kernels run one after another, so their times add up.
/// Wait stages are not added, because they overlap the GPU's work.
struct Breakdown {
  Duration transfer{};
  Duration kernel{};
  Duration synchronisation{};  ///< the remainder: launches, hand-overs and API switches
  Duration host_transfer{};    ///< the part of `transfer` that goes to or from the host

  Duration whole() const { return transfer + kernel + synchronisation; }
};

struct FrameTime {
  Generation generation = 0;
  std::string_view change;  ///< copied from FrameTimings::change
  std::optional<Breakdown> time;
};

struct Summary {
  Generation generation = 0;
  std::vector<StageSummary> stages;
  /// A frame's own time. This is the total that every report gives, and that `breakdown` splits up.
  std::optional<TimeDistribution> frame_time;
  /// How long a frame waited behind the previous one, before its own time began.
  std::optional<TimeDistribution> queued;
  std::optional<Breakdown> breakdown;  ///< computed from the median times
  std::uint64_t host_bytes = 0;        ///< bytes transferred to or from the host per frame
  std::vector<FrameTime> history;      ///< oldest first; spans generations
};

/// Rolling statistics over the last `window` frames of the newest generation. Not thread-safe.
class Statistics {
 public:
  static constexpr std::size_t default_window = 240;

  explicit Statistics(std::size_t window = default_window) : window_(window) {}

  /// Adds a frame's timings. Timings from an older generation than the newest seen are ignored.
  void add(const FrameTimings& timings);
  Summary summary() const;

 private:
  struct Row {
    Stage stage;
    std::deque<Duration> cpu;
    std::deque<Duration> gpu;
  };

  std::optional<Duration> own_time(const FrameTimings& timings);

  std::size_t window_;
  Generation generation_ = 0;
  std::uint64_t host_bytes_ = 0;
  std::vector<Row> rows_;
  std::deque<Duration> own_times_;
  std::deque<Duration> queued_times_;
  Clock::time_point last_end_;
  std::deque<FrameTime> history_;
};

}  // namespace blitlens
