#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/backends/opencl/runtime/api.hpp"
#include "core/base/error.hpp"
#include "core/base/facts.hpp"

namespace blitlens::opencl {

/// The GL context, as GLX or EGL knows it, that the context was made to share with. Null if none.
const void* gl_context_of(const cl::Context& context);

/// An OpenCL device and a context on it. Copies share the context.
class Device {
 public:
  /// The chosen device, or else a GPU that shares objects with the calling thread's GL context, or
  /// else the first. Throws Unavailable if there is no such device.
  explicit Device(std::optional<int> chosen);
  /// The device and context of a caller's queue. Its `index` means nothing.
  explicit Device(const cl::CommandQueue& queue);

  /// The same device in a new context, which does not share with GL.
  Device in_new_context() const;

  /// Those of every platform, GPUs first. Throws Unavailable if there is none.
  static std::vector<std::string> names();

  /// Its place among `names`.
  int index() const { return index_; }
  const cl::Device& get() const { return device_; }
  const cl::Context& context() const { return *context_; }

  bool is_gpu() const;
  /// Such as 90 for 9.0, and 0 unless the driver is NVIDIA's.
  int nvidia_compute_capability() const;
  /// Whether it works in the host's own memory, as a CPU or an integrated GPU does.
  bool shares_host_memory() const;
  /// Empty if the driver does not say.
  std::string pci_address() const;
  bool shares_gl() const { return !sharing_refusal_; }
  /// For a context that shares with some GL context, but not with ours.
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
