#pragma once

#include <cstddef>
#include <variant>

#include "core/base/ownership.hpp"
#include "core/image/pinned_allocator.hpp"
#include "core/image/view.hpp"
#include "core/opencl/queue.hpp"

namespace blitlens::opencl {

struct SvmPointer {
  void* start = nullptr;
};

using Allocation = std::variant<cl_mem, SvmPointer>;

/// A place in a buffer or SVM allocation that someone else owns.
struct Address {
  Allocation base;
  std::size_t offset = 0;

  Address operator+(std::size_t bytes) const { return {base, offset + bytes}; }
};

using DevicePicture = Picture<Address>;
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
  cl::CommandQueue queue_;
  cl::Buffer buffer_;
  HostAddress start_ = nullptr;
};

/// Allocates PinnedMemory in the device's context.
PinnedAllocator pinned_allocator_for(const Device& device);

}  // namespace blitlens::opencl
