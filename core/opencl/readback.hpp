#pragma once

#include "core/opencl/backend.hpp"

namespace blitlens::opencl {

/// A target in device memory, for the routes that go through the host.
class Readback {
 public:
  Readback(Backend& backend, Size size)
      : backend_(&backend), size_(size), device_(backend.device(), rgba_bytes(size)) {}

  DeviceRgba target() const { return DeviceRgba::packed(size_, device_.start()); }

  /// Blocks until the pixels lie at `host`, without padding.
  void download(Queue& queue, HostAddress host, Memory memory, Recorder& recorder) const {
    // The read would wait for the kernels anyway, and be blamed for their time.
    recorder.time(Stage::wait("kernels done"), [&] { backend_->kernel_queue().finish(); });
    const std::size_t bytes = rgba_bytes(size_);
    queue.time(Stage::copy("download", Memory::opencl, memory, bytes), recorder, [&] {
      queue.enqueue("clEnqueueReadBuffer", [&](const auto& commands, cl::Event* event) {
        return commands.enqueueReadBuffer(device_.buffer(), CL_TRUE, 0, bytes, host, nullptr,
                                          event);
      });
    });
  }

 private:
  Backend* backend_;
  Size size_;
  DeviceMemory device_;
};

}  // namespace blitlens::opencl
