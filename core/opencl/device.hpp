#pragma once

#include <optional>

#include "core/base/error.hpp"
#include "core/base/facts.hpp"
#include "core/opencl/api.hpp"

namespace blitlens::opencl {

/// A GPU that shares objects with the calling thread's GL context or, failing that, the first GPU,
/// or any device.
class Device {
 public:
  /// Throws Unavailable if there is none.
  Device();

  const cl::Device& get() const { return device_; }
  const cl::Context& context() const { return context_; }

  bool is_gpu() const;
  /// Throws Unavailable unless `context()` shares with GL.
  void require_gl_sharing() const;
  Facts facts() const;

 private:
  cl::Device device_;
  cl::Context context_;
  std::optional<Refusal> sharing_refusal_;
};

}  // namespace blitlens::opencl
