#pragma once

#include "core/backends/opencl/backend.hpp"

namespace blitlens::opencl {

/// A target in device memory, for the sinks that read the result back to the host.
class Readback {
 public:
  Readback(const Backend& backend, Size size)
      : size_(size), device_(backend.device(), rgba_bytes(size)) {}

  DeviceRgba target() const { return DeviceRgba::packed(size_, device_.start()); }

  /// Downloads the target to `host`, without row padding. Blocks unless `memory` is Memory::pinned.
  void download(Queue& queue, HostAddress host, Memory memory, Recorder& recorder) const {
    const std::size_t bytes = rgba_bytes(size_);
    const cl_bool blocking = memory == Memory::pinned ? CL_FALSE : CL_TRUE;
    queue.time(Stage::copy("download", Memory::opencl, memory, bytes), recorder, [&] {
      queue.enqueue("clEnqueueReadBuffer", [&](const auto& commands, cl::Event* event) {
        return commands.enqueueReadBuffer(device_.buffer(), blocking, 0, bytes, host, nullptr,
                                          event);
      });
    });
  }

 private:
  Size size_;
  DeviceMemory device_;
};

}  // namespace blitlens::opencl
