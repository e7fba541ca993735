#pragma once

#include <cstddef>
#include <variant>

#include "core/backends/opencl/runtime/queue.hpp"
#include "core/base/ownership.hpp"
#include "core/image/pinned_allocator.hpp"
#include "core/image/view.hpp"

namespace blitlens::opencl {

using Address = OpenClAddress;
using Allocation = Address::Allocation;
using DevicePicture = OpenClPicture;
using DevicePixels = PixelView<Address>;

/// A non-owning view of an image object, such as an acquired texture.
struct ImagePixels {
  cl_mem image = nullptr;
  Size size;
};

class DeviceMemory {
 public:
  DeviceMemory(const Device& device, std::size_t bytes, cl_mem_flags flags = 0);

  const cl::Buffer& buffer() const { return buffer_; }
  Address start() const { return {buffer_()}; }

 private:
  cl::Buffer buffer_;
};

/// Coarse-grained shared virtual memory (SVM). Unlike a buffer, it is freed immediately, even if
/// queued commands still use it.
class SvmMemory : Immovable {
 public:
  /// Throws Unavailable if the device has no SVM.
  SvmMemory(const Device& device, std::size_t bytes);
  ~SvmMemory() { clSVMFree(context_(), pointer_); }

  void* pointer() const { return pointer_; }
  Address start() const { return {SvmPointer{pointer_}}; }

  /// Queues a map of the first `bytes`. The host may use the result once the queue has run the map.
  HostAddress map(Queue& queue, cl_map_flags flags, std::size_t bytes) const;
  /// Queues the unmap of an address that `map` returned.
  static void unmap(Queue& queue, HostAddress host);

 private:
  cl::Context context_;
  void* pointer_ = nullptr;
};

/// Pinned host memory. OpenCL has no call to allocate it, so this uses the idiom that vendors
/// recognise: a CL_MEM_ALLOC_HOST_PTR buffer that stays mapped, whose pointer is passed to reads
/// and writes.
class PinnedMemory : Immovable {
 public:
  /// The buffer is mapped and unmapped on `queue`, so both construction and destruction block until
  /// that queue's earlier commands have finished.
  PinnedMemory(const cl::CommandQueue& queue, std::size_t bytes);
  ~PinnedMemory();

  HostAddress start() const { return start_; }

 private:
  PinnedMemory(cl::CommandQueue queue, cl::Buffer buffer)
      : queue_(std::move(queue)), buffer_(std::move(buffer)) {}

  cl::CommandQueue queue_;
  cl::Buffer buffer_;
  HostAddress start_ = nullptr;
};

/// Returns an allocator of PinnedMemory in the device's context.
PinnedAllocator pinned_allocator_for(const Device& device);

}  // namespace blitlens::opencl
