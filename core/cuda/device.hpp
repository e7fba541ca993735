#pragma once

#include <optional>

#include "core/base/error.hpp"
#include "core/base/facts.hpp"

namespace blitlens::cuda {

/// The GPU that drives the calling thread's GL context or, failing that, the first one.
class Device {
 public:
  /// Makes it the thread's current device. Throws Unavailable if there is none.
  Device();

  int ordinal() const { return ordinal_; }
  /// Throws Unavailable unless GL objects can be registered with this device.
  void require_gl_interop() const;
  Facts facts() const;

 private:
  int ordinal_ = 0;
  std::optional<Refusal> interop_refusal_;
};

}  // namespace blitlens::cuda
