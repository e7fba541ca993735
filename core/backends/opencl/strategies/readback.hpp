#pragma once

#include "core/backends/opencl/backend.hpp"

namespace blitlens::opencl {

/// A target in device memory, for the sinks that read the result back to the host.
class Readback {
 public:
  Readback(const Backend& backend, const PictureFormat& format)
      : format_(format), device_(backend.device(), format.bytes()) {}

  DevicePixels target() const { return DevicePixels::packed(format_, device_.start()); }

  /// Downloads the target to `host`, without row padding. Blocks unless `memory` is Memory::pinned.
  void download(Queue& queue, HostAddress host, Memory memory, Recorder& recorder) const {
    const std::size_t bytes = format_.bytes();
    const cl_bool blocking = memory == Memory::pinned ? CL_FALSE : CL_TRUE;
    queue.time(Stage::copy("download", Memory::opencl, memory, bytes), recorder, [&] {
      queue.enqueue("clEnqueueReadBuffer", [&](const auto& commands, cl::Event* event) {
        return commands.enqueueReadBuffer(device_.buffer(), blocking, 0, bytes, host, nullptr,
                                          event);
      });
    });
  }

 private:
  PictureFormat format_;
  DeviceMemory device_;
};

}  // namespace blitlens::opencl
