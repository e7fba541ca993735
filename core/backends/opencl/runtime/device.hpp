#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/backends/opencl/runtime/api.hpp"
#include "core/base/error.hpp"
#include "core/base/facts.hpp"

namespace blitlens::opencl {

/// The GLX or EGL context that an OpenCL context was created to share with, or null if there is
/// none.
const void* gl_context_of(const cl::Context& context);

/// An OpenCL device and a context on it. Copies share the context.
class Device {
 public:
  /// Opens the chosen device, or else a GPU that can share with the calling thread's GL context, or
  /// else the first device. Throws Unavailable if there is no such device.
  explicit Device(std::optional<int> chosen);
  /// Wraps the device and context of a caller's queue. `index()` is then meaningless.
  explicit Device(const cl::CommandQueue& queue);

  /// The same device in a new context, which does not share with GL.
  Device in_new_context() const;

  /// The names of all platforms' devices, GPUs first. Throws Unavailable if there is no device.
  static std::vector<std::string> names();

  /// This device's index in `names()`.
  int index() const { return index_; }
  const cl::Device& get() const { return device_; }
  const cl::Context& context() const { return *context_; }

  bool is_gpu() const;
  /// The compute capability as one number, such as 90 for 9.0. Zero unless the driver is NVIDIA's.
  int nvidia_compute_capability() const;
  /// Whether the device works directly in host memory, as a CPU or an integrated GPU does.
  bool shares_host_memory() const;
  /// Empty if the driver does not report the address.
  std::string pci_address() const;
  bool shares_gl() const { return !sharing_refusal_; }
  /// Marks GL sharing as unavailable, for a context that shares with a GL context other than ours.
  void refuse_gl_sharing(Refusal why) { sharing_refusal_ = std::move(why); }
  // These throw Unavailable if the device lacks the feature.
  void require_gl_sharing() const;
  void require_svm() const;
  Facts facts() const;

 private:
  int index_ = 0;
  cl::Device device_;
  std::shared_ptr<const cl::Context> context_;
  std::optional<Refusal> sharing_refusal_;
};

}  // namespace blitlens::opencl
