#pragma once

#include "core/backends/opencl/backend.hpp"

namespace blitlens::opencl {

/// A target in device memory, for the routes that read it back to the host.
class Readback {
 public:
  Readback(const Backend& backend, Size size)
      : size_(size), device_(backend.device(), rgba_bytes(size)) {}

  DeviceRgba target() const { return DeviceRgba::packed(size_, device_.start()); }

  /// To `host`, without padding. Blocks unless that is pinned.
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
