#pragma once

#include "core/base/ownership.hpp"

namespace blitlens {

/// A point in a CUDA stream or an OpenCL queue. GL cannot wait for it, so the host has to.
class DeviceFence : Immovable {
 public:
  virtual ~DeviceFence() = default;

  /// Never blocks. It is also true if the device has failed, which `wait` then reports.
  virtual bool is_passed() const = 0;
  virtual void wait() const = 0;
};

}  // namespace blitlens
