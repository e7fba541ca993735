#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <vector>

#include "core/timing/gpu_span.hpp"
#include "core/timing/ledger.hpp"
#include "core/timing/nvtx.hpp"

namespace blitlens {

/// Writes ledgers, and holds each back until its GPU times have arrived. Never waits for them.
/// For one thread, the one that owns the spans.
class Recorder {
 public:
  using Sink = std::function<void(const Ledger&)>;
  enum class Detail : std::uint8_t {
    durations,
    timeline,  ///< also when each stage began on the GPU
  };

  /// Without a sink, nothing is measured.
  explicit Recorder(Sink sink = {}, Detail detail = Detail::durations)
      : sink_(std::move(sink)), detail_(detail) {}

  /// Opens a ledger as a copy of `heading`, and enters the stages that follow there. An earlier one
  /// may still be open. `whole` may be null.
  void begin_frame(const Ledger& heading, std::shared_ptr<GpuSpan> whole);
  /// Enters the stages that follow in the oldest ledger that is open.
  void resume_oldest() { current_ = ended_; }
  /// Closes the oldest ledger that is open.
  void end_frame();
  void abandon_open_frames() { begun_ = ended_; }
  /// Also those that are closed and not yet delivered, and lets go of every span.
  void forget_pending();

  /// Enters a stage that was timed elsewhere.
  void add(const Entry& entry, std::shared_ptr<GpuSpan> span = {});

  /// Runs `work` as a stage that has no GPU side.
  void time(const Stage& stage, const auto& work) { time(stage, nullptr, work); }

  /// Runs `work`, which queues commands where `span` measures.
  void time(const Stage& stage, std::shared_ptr<GpuSpan> span, const auto& work) {
    const NvtxRange range(stage.name);
    const bool has_span = sink_ && span;
    if (has_span) {
      span->begin();
    }
    const auto start = Clock::now();
    work();
    const Duration cpu = Clock::now() - start;
    if (has_span) {
      span->end();
    }
    add({.stage = stage, .cpu = cpu, .cpu_start = start}, std::move(span));
  }

  /// Runs `work`, and marks the stages that it enters as asides.
  void aside(const auto& work) {
    is_aside_ = true;
    work();
    is_aside_ = false;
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

  Draft& draft(std::size_t serial) { return ring_.at(serial % ring_.size()); }
  void deliver_oldest();

  Sink sink_;
  Detail detail_;
  bool is_aside_ = false;
  std::array<Draft, 8> ring_;
  // Serial numbers: delivered_ <= ended_ <= current_ <= begun_.
  std::size_t delivered_ = 0;
  std::size_t ended_ = 0;
  std::size_t current_ = 0;
  std::size_t begun_ = 0;
};

}  // namespace blitlens
