#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <vector>

#include "core/timing/frame_timings.hpp"
#include "core/timing/gpu_span.hpp"
#include "core/timing/nvtx.hpp"

namespace blitlens {

/// Collects each frame's FrameTimings, and passes them to a sink once their GPU times have arrived.
/// It never waits for the GPU. Use it only on the thread that owns the spans.
class Recorder {
 public:
  using Sink = std::function<void(const FrameTimings&)>;
  enum class Detail : std::uint8_t {
    durations,
    timeline,  ///< also when each stage began on the GPU
  };

  /// If the sink is empty, nothing is measured.
  explicit Recorder(Sink sink = {}, Detail detail = Detail::durations)
      : sink_(std::move(sink)), detail_(detail) {}

  bool is_timing() const { return static_cast<bool>(sink_); }

  /// Opens a frame's timings as a copy of `heading`. The stages that follow are added to them. An
  /// earlier frame may still be open. `whole` times the whole frame, and may be null.
  void begin_frame(const FrameTimings& heading, std::shared_ptr<GpuSpan> whole);
  /// Adds the stages that follow to the oldest frame that is open.
  void resume_oldest() { current_ = ended_; }
  /// Closes the oldest frame that is open.
  void end_frame();
  void abandon_open_frames() {
    begun_ = ended_;
    is_extra_ = false;
  }
  /// Drops every frame that has not reached the sink, and releases all spans.
  void forget_pending();

  /// Adds a stage that was timed elsewhere.
  void add(const StageTiming& entry, std::shared_ptr<GpuSpan> span = {});

  /// Runs `work` as a stage that has no GPU side.
  void time(const Stage& stage, const auto& work) { time(stage, nullptr, work); }

  /// Runs `work`, which queues commands on the stream that `span` times.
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

  /// Runs `work`, and marks the stages that it adds as Stage::is_extra.
  void extra(const auto& work) {
    const bool was_extra = is_extra_;
    is_extra_ = true;
    work();
    is_extra_ = was_extra;
  }

  /// Passes the timings that are complete to the sink, oldest first.
  void collect();
  bool has_pending() const { return delivered_ != ended_; }

 private:
  struct Draft {
    FrameTimings timings;
    std::vector<std::shared_ptr<GpuSpan>> spans;  // one for each stage; null for CPU-only stages
    std::shared_ptr<GpuSpan> whole;
  };

  Draft& draft(std::size_t serial) { return ring_.at(serial % ring_.size()); }
  void deliver_oldest();

  Sink sink_;
  Detail detail_;
  bool is_extra_ = false;
  std::array<Draft, 8> ring_;
  // Serial numbers: delivered_ <= ended_ <= current_ <= begun_.
  std::size_t delivered_ = 0;
  std::size_t ended_ = 0;
  std::size_t current_ = 0;
  std::size_t begun_ = 0;
};

}  // namespace blitlens
