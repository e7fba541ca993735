#pragma once

#include "core/backends/opencl/runtime/memory.hpp"

namespace blitlens::opencl {

/// The device flag that the margin check sets when a user's kernel has written out of bounds, and a
/// copy of the flag on the host.
class OutsideFlag : Immovable {
 public:
  /// `idle` should be a queue without long-running work, because the constructor waits for it.
  OutsideFlag(const Device& device, const Queue& idle);
  /// Waits for the last fetch.
  ~OutsideFlag();

  cl_mem buffer() const { return buffer_(); }
  /// Queues the copy of the flag to the host, and returns the copy's event without waiting.
  const cl::Event& fetch(Queue& queue);
  /// The flag's value at the last completed fetch.
  bool is_set() const;

 private:
  cl_int* fetched() const { return reinterpret_cast<cl_int*>(fetched_.start()); }

  PinnedMemory fetched_;
  cl::Buffer buffer_;
  cl::Event last_fetch_;
};

}  // namespace blitlens::opencl
