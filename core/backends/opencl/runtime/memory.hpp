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
using DeviceRgba = RgbaView<Address>;

/// An RGBA8 image object that someone else owns, such as an acquired texture.
struct ImageRgba {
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

/// Coarse-grained. Unlike a buffer, it is freed at once, even with commands that use it still
/// queued.
class SvmMemory : Immovable {
 public:
  /// Throws Unavailable if the device has no SVM.
  SvmMemory(const Device& device, std::size_t bytes);
  ~SvmMemory() { clSVMFree(context_(), pointer_); }

  void* pointer() const { return pointer_; }
  Address start() const { return {SvmPointer{pointer_}}; }

  /// Queues the mapping of so many bytes. The host may use the result once the queue has run that.
  HostAddress map(Queue& queue, cl_map_flags flags, std::size_t bytes) const;
  /// Queues the end of a mapping.
  static void unmap(Queue& queue, HostAddress host);

 private:
  cl::Context context_;
  void* pointer_ = nullptr;
};

/// OpenCL has no call for pinned memory. This is the idiom that vendors recognise: a
/// CL_MEM_ALLOC_HOST_PTR buffer that stays mapped, whose pointer is given to reads and writes.
class PinnedMemory : Immovable {
 public:
  /// It is mapped and unmapped on `queue`, which waits for what that holds.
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

/// Allocates PinnedMemory in the device's context.
PinnedAllocator pinned_allocator_for(const Device& device);

}  // namespace blitlens::opencl
