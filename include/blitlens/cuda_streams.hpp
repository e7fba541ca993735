#pragma once

#include <cstddef>
#include <memory>

#include "blitlens/cuda.hpp"

// Devices, stream ordering and pooled memory, for programs that do not include the CUDA Toolkit's
// headers. A stream may be any of CUDA's special handles:
// null or 1 for the legacy default stream, and 2 for the thread's own default stream.
namespace blitlens::cuda {

/// The number of usable devices. It is 0, and never throws, if the library was built without CUDA,
/// if there is no driver, or if this process was forked from one that had already used CUDA.
int count_devices();

/// The ordinal of the calling thread's current device.
int current_device();

/// The ordinal of the device that holds `memory`. Throws unless it is device or managed memory.
int device_of(const void* memory);

/// Makes a device's primary context current on this thread, and restores the previous context when
/// it is destroyed. It throws, with the reason, if that device cannot be used.
class DeviceScope {
 public:
  explicit DeviceScope(int device);
  DeviceScope(const DeviceScope&) = delete;
  DeviceScope& operator=(const DeviceScope&) = delete;
  ~DeviceScope();

 private:
  std::shared_ptr<void> restore_;
};

/// Returns one of a few streams of the current device, in turn. They do not synchronise with the
/// default stream, and last as long as the process. The primary context must be current.
cudaStream_t pooled_stream();

/// Marks the work that has been queued on a stream of the current context so far. Copies share one
/// CUDA event, and any thread may use them.
class Fence {
 public:
  explicit Fence(cudaStream_t stream);

  /// Makes later work on `stream` wait, on the device, for the marked work. Does not block.
  void hold(cudaStream_t stream) const;
  /// Blocks until the marked work has finished. Throws if it failed.
  void wait() const;
  /// Whether the marked work has finished or failed.
  bool is_done() const;

 private:
  std::shared_ptr<void> event_;
};

/// Device memory from a pool, allocated and freed in stream order. Copies share the memory, and any
/// thread may use or destroy them. When the last copy is destroyed, the memory is reused only after
/// the work that has by then been queued on any stream of the primary context, so it is safe to
/// hand to a framework. Drivers before 555 cannot mark that work, so with them the destructor waits
/// for the device once for each 256 MiB that is freed.
class PooledMemory {
 public:
  /// Allocates on the current device, for work that is queued on `stream` from now on. The primary
  /// context must be current. The start is aligned to 256 bytes, and `bytes` may be 0.
  PooledMemory(std::size_t bytes, cudaStream_t stream);

  void* data() const { return memory_.get(); }
  int device() const { return device_; }
  /// A pitched image at the start of the memory, which the view keeps alive.
  View view(cv::Size size, int type, std::size_t pitch) const;

 private:
  std::shared_ptr<void> memory_;
  int device_;
};

}  // namespace blitlens::cuda
