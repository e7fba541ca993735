#pragma once

#include "core/base/ownership.hpp"

namespace blitlens {

/// A fence in a CUDA stream or an OpenCL queue. GL cannot wait for such a fence, so the host has
/// to.
class DeviceFence : Immovable {
 public:
  virtual ~DeviceFence() = default;

  /// Whether the fence has been reached. Never blocks. Also true if the device has failed, in which
  /// case `wait` throws.
  virtual bool is_signalled() const = 0;
  virtual void wait() const = 0;
};

}  // namespace blitlens
