// CUDA processing outside the display strategies: on a library caller's stream, and for export.
#include "core/backends/common/composed_path.hpp"
#include "core/backends/cuda/services.hpp"
#include "core/backends/cuda/uploaders.hpp"

namespace blitlens::cuda {
namespace {

class CudaExecutor final : public AnyExecutor {
 public:
  explicit CudaExecutor(Backend& backend) : executor_(backend) {}

  void run(const AnyPicture& source, const AnyTarget& target, void* handle,
           const Work& work) override {
    Stream stream(static_cast<cudaStream_t>(handle));
    check(cudaStreamWaitEvent(stream.get(), last_run_.get()), "cudaStreamWaitEvent");
    const auto& picture = std::get<CudaPicture>(source);
    if (const auto* texture = std::get_if<MappedTexture>(&target)) {
      executor_.run(picture, SurfacePixels{texture->handle, picture.format.size}, texture->pixel,
                    texture->display, stream, work, untimed_);
    } else {
      executor_.run(picture, std::get<OutputSpec>(target), stream, work, untimed_);
    }
    check(cudaEventRecord(last_run_.get(), stream.get()), "cudaEventRecord");
  }

 private:
  Executor<Backend> executor_;
  Event last_run_ = make_event(cudaEventDisableTiming);
  Recorder untimed_;
};

/// A sink that downloads the result if the output is on the host, and then waits for the device.
class Downloader {
 public:
  Downloader(Backend& backend, const OutputSpec& output)
      : stream_(&backend.stream()), output_(&output) {}

  void deliver(Recorder& /*recorder*/, const auto& draw) {
    if (const auto* host = std::get_if<HostPicture>(&output_->target)) {
      const auto staged =
          CudaPicture::packed(host->format, staging_.reserve(host->format.bytes()).start());
      OutputSpec on_device = *output_;
      on_device.target = staged;
      draw(std::as_const(on_device));
      stream_->copy(staged, *host);
    } else {
      draw(*output_);
    }
    stream_->synchronize();
  }

 private:
  Stream* stream_;
  const OutputSpec* output_;
  GrowingBuffer<DeviceMemory> staging_;
};

}  // namespace

std::unique_ptr<AnyExecutor> open_executor(Backends& backends) {
  return std::make_unique<CudaExecutor>(backends.get<Backend>());
}

std::unique_ptr<TransferPath> open_memory_path(Backends& backends, const OutputSpec& output) {
  return compose_path<Backend, PinnedUploader, Downloader>(backends, output);
}

}  // namespace blitlens::cuda
