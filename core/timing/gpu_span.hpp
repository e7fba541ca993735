#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "core/base/ownership.hpp"
#include "core/base/time.hpp"

namespace blitlens {

/// Times the commands between `begin` and `end` in a CUDA, OpenCL or GL queue, on that backend's
/// clock, without waiting for the GPU.
class GpuSpan : Immovable {
 public:
  virtual ~GpuSpan() = default;

  virtual void begin() = 0;
  virtual void end() = 0;
  /// Whether the GPU has finished the commands before `end`. Never blocks.
  virtual bool is_ready() = 0;
  /// The measured time. Call only once `is_ready`. Empty if the driver gives no measurement.
  virtual std::optional<Duration> elapsed() = 0;
  /// When the GPU started the span, converted to the host's clock. Call only once `is_ready`, and
  /// only for a trace: comparing the clocks may wait for the GPU.
  virtual std::optional<Clock::time_point> started() { return std::nullopt; }
};

/// Reuses spans that are no longer referenced, so that steady playback creates no events or
/// queries. Not thread-safe.
template <class Span>
class SpanPool {
 public:
  /// Returns an unused span. `args` are used only to construct a new one, so they must be the same
  /// in every call.
  template <class... Args>
  std::shared_ptr<Span> take(const Args&... args) {
    for (const auto& span : spans_) {
      if (span.use_count() == 1) {
        return span;
      }
    }
    return spans_.emplace_back(std::make_shared<Span>(args...));
  }

 private:
  std::vector<std::shared_ptr<Span>> spans_;
};

}  // namespace blitlens
