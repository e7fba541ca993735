// OpenCL processing outside the display strategies: on a library caller's queue, and for export.
#include <bit>
#include <optional>

#include "core/backends/common/composed_path.hpp"
#include "core/backends/opencl/runtime/plane_copy.hpp"
#include "core/backends/opencl/services.hpp"
#include "core/backends/opencl/uploaders.hpp"

namespace blitlens::opencl {
namespace {

class OpenClExecutor final : public AnyExecutor {
 public:
  explicit OpenClExecutor(Backend& backend) : executor_(backend) {}

  void run(const AnyPicture& source, const AnyTarget& target, void* handle,
           const Work& work) override {
    Queue& queue = continue_on(static_cast<cl_command_queue>(handle));
    const auto& picture = std::get<DevicePicture>(source);
    if (const auto* texture = std::get_if<MappedTexture>(&target)) {
      const ImagePixels image{std::bit_cast<cl_mem>(texture->handle), picture.format.size};
      executor_.run(picture, image, texture->pixel, texture->display, queue, work, untimed_);
    } else {
      executor_.run(picture, std::get<OutputSpec>(target), queue, work, untimed_);
    }
  }

 private:
  /// Wraps the caller's queue. If the previous run used a different queue, this one waits for it.
  Queue& continue_on(cl_command_queue handle) {
    if (queue_ && queue_->get()() == handle) {
      return *queue_;
    }
    Queue next(cl::CommandQueue(handle, true));
    if (queue_) {
      next.wait_for(*queue_);
    }
    return queue_.emplace(std::move(next));
  }

  Executor<Backend> executor_;
  std::optional<Queue> queue_;  // the queue of the previous run
  Recorder untimed_;
};

/// A sink that downloads the result if the output is on the host, and then waits for the device.
class Downloader {
 public:
  Downloader(Backend& backend, const OutputSpec& output) : backend_(&backend), output_(&output) {}

  void deliver(Recorder& /*recorder*/, const auto& draw) {
    if (const auto* host = std::get_if<HostPicture>(&output_->target)) {
      const auto staged = DevicePicture::packed(
          host->format, staging_.reserve(host->format.bytes(), backend_->device()).start());
      OutputSpec on_device = *output_;
      on_device.target = staged;
      draw(std::as_const(on_device));
      copy_picture(staged, *host, backend_->stream());
    } else {
      draw(*output_);
    }
    backend_->stream().synchronize();
  }

 private:
  Backend* backend_;
  const OutputSpec* output_;
  GrowingBuffer<DeviceMemory> staging_;
};

}  // namespace

std::unique_ptr<AnyExecutor> open_executor(Backends& backends) {
  return std::make_unique<OpenClExecutor>(backends.get<Backend>());
}

std::unique_ptr<TransferPath> open_memory_path(Backends& backends, const OutputSpec& output) {
  return compose_path<Backend, PinnedUploader, Downloader>(backends, output);
}

Frame allocate(Backends& backends, const PictureFormat& format) {
  const auto memory =
      std::make_shared<DeviceMemory>(backends.get<Backend>().device(), format.bytes());
  return {.picture = DevicePicture::packed(format, memory->start()), .owner = memory};
}

}  // namespace blitlens::opencl
