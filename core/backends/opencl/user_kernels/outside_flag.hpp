#pragma once

#include "core/backends/opencl/runtime/memory.hpp"

namespace blitlens::opencl {

/// What the check of a kernel's margins sets on the device, and a copy of it on the host.
class OutsideFlag : Immovable {
 public:
  /// `idle` is a queue that holds no long work, since this waits for it.
  OutsideFlag(const Device& device, const Queue& idle);
  /// Waits for the last fetch.
  ~OutsideFlag();

  cl_mem buffer() const { return buffer_(); }
  /// Queues the copy, and returns its event without waiting.
  const cl::Event& fetch(Queue& queue);
  /// As of the last fetch that has finished.
  bool is_set() const;

 private:
  cl_int* fetched() const { return reinterpret_cast<cl_int*>(fetched_.start()); }

  PinnedMemory fetched_;
  cl::Buffer buffer_;
  cl::Event last_fetch_;
};

}  // namespace blitlens::opencl
