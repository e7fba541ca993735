#pragma once

#include <cstdint>

#include "core/gl/name.hpp"
#include "core/timing/gpu_span.hpp"

// GL queries are not shared between contexts, so use a span only with the context that created it.
namespace blitlens::gl {

/// Measures the GPU time between two points in the current context's commands.
class QuerySpan final : public GpuSpan {
 public:
  QuerySpan();

  void begin() override;
  void end() override;
  bool is_ready() override;
  std::optional<Duration> elapsed() override;
  std::optional<Clock::time_point> started() override;

 private:
  Name begin_;
  Name end_;
  // llvmpipe runs a batch tile by tile, so two timestamps in one batch time only its last tile.
  bool must_flush_;
};

/// Measures from the call of `begin` until the GPU has finished all commands issued before `end`.
/// Both times come from GL's clock, so the span covers CPU, CUDA and OpenCL work without blocking.
class LatencySpan final : public GpuSpan {
 public:
  LatencySpan();

  void begin() override;
  void end() override;
  bool is_ready() override;
  std::optional<Duration> elapsed() override;

 private:
  std::int64_t begin_ns_ = 0;
  Name end_;
};

}  // namespace blitlens::gl
