#pragma once

#include <cstdint>

#include "core/gl/name.hpp"
#include "core/timing/gpu_span.hpp"

// Queries are not shared between contexts: a span stays with the one that made it.
namespace blitlens::gl {

/// From one point in the current context's commands to another.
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

/// From the moment `begin` is called until the GPU has finished all that came before `end`. Both
/// are read off GL's clock, so it covers CPU, CUDA and OpenCL work without waiting for any.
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
