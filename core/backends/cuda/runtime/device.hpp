#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/backends/common/device_choice.hpp"
#include "core/base/error.hpp"
#include "core/base/facts.hpp"

namespace blitlens::cuda {

class Device {
 public:
  /// Selects the chosen GPU, or else the GPU of the calling thread's GL context, or else the first
  /// GPU, and makes it the thread's current device. Throws Unavailable if there is no such GPU.
  explicit Device(std::optional<int> chosen);
  /// The device of the thread's current context. That context stays current, even if it is not the
  /// primary context.
  static Device current();
  /// Returns `current()` if `keeps_cuda_context` is set and the thread has a context. Otherwise it
  /// selects the chosen GPU.
  static Device open(const DeviceChoice& choice);
  static int current_ordinal();

  /// The names of all devices, indexed by ordinal. Throws Unavailable if there is no device.
  static std::vector<std::string> names();

  int ordinal() const { return ordinal_; }
  std::string pci_address() const;
  /// The compute capability as one number, such as 90 for 9.0.
  int compute_capability() const;
  bool drives_gl() const { return !interop_refusal_; }
  /// Throws Unavailable unless GL objects can be registered with this device.
  void require_gl_interop() const;
  Facts facts() const;

 private:
  Device() = default;
  void select(std::optional<int> chosen);

  int ordinal_ = 0;
  std::optional<Refusal> interop_refusal_;
};

/// The thread's current CUcontext, or null. Throws Unavailable if there is no CUDA device.
void* current_context();

}  // namespace blitlens::cuda
