#pragma once

#include <array>
#include <cstddef>
#include <functional>
#include <memory>
#include <vector>

#include "core/timing/gpu_span.hpp"
#include "core/timing/ledger.hpp"

namespace blitlens {

/// Writes ledgers, and holds each back until its GPU times have arrived. Never waits for them.
/// For one thread, the one that owns the spans.
class Recorder {
 public:
  using Sink = std::function<void(const Ledger&)>;

  /// Without a sink, ledgers are thrown away.
  explicit Recorder(Sink sink = {}) : sink_(std::move(sink)) {}

  /// Starts a ledger, in place of one that an exception left unfinished. `whole` may be null.
  void begin_frame(Configuration configuration, std::shared_ptr<GpuSpan> whole);
  void end_frame();

  /// Enters a stage that was timed elsewhere.
  void add(const Entry& entry, std::shared_ptr<GpuSpan> span = {});

  /// Runs `work` as a stage that has no GPU side.
  template <class Work>
  void time(const Stage& stage, const Work& work) {
    add({stage, cpu_time_of(work)});
  }

  /// Runs `work`, which queues commands where `span` measures.
  template <class Work>
  void time(const Stage& stage, std::shared_ptr<GpuSpan> span, const Work& work) {
    span->begin();
    const Duration cpu = cpu_time_of(work);
    span->end();
    add({stage, cpu}, std::move(span));
  }

  /// Passes the ledgers that are complete to the sink, oldest first.
  void collect();
  bool has_pending() const { return delivered_ != ended_; }

 private:
  struct Draft {
    Ledger ledger;
    std::vector<std::shared_ptr<GpuSpan>> spans;  // one per entry; null for CPU-only stages
    std::shared_ptr<GpuSpan> whole;
  };

  template <class Work>
  static Duration cpu_time_of(const Work& work) {
    const auto start = Clock::now();
    work();
    return Clock::now() - start;
  }

  Draft& draft(std::size_t serial) { return ring_.at(serial % ring_.size()); }
  void deliver_oldest();

  Sink sink_;
  std::array<Draft, 8> ring_;
  std::size_t delivered_ = 0;
  std::size_t ended_ = 0;
};

}  // namespace blitlens
