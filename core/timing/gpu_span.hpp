#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "core/base/ownership.hpp"
#include "core/base/time.hpp"

namespace blitlens {

/// Times a stretch of one API's queue on that API's clock, without waiting for the GPU.
class GpuSpan : Immovable {
 public:
  virtual ~GpuSpan() = default;

  virtual void begin() = 0;
  virtual void end() = 0;
  /// Whether the GPU has passed the end.
  virtual bool is_ready() = 0;
  /// Only once ready. Empty if the driver has no figure.
  virtual std::optional<Duration> elapsed() = 0;
  /// When the GPU began, carried over to the host's clock. Only once ready, and only for a trace:
  /// comparing the clocks may wait for the GPU.
  virtual std::optional<Clock::time_point> started() { return std::nullopt; }
};

/// Hands out spans and reuses those that nobody holds any more, so that steady playback creates no
/// events or queries. For one thread.
template <class Span>
class SpanPool {
 public:
  /// The arguments construct a new span, so they must be the same in every call.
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
