// opencl-pinned: transfers through pinned memory on separate queues, then a mapped PBO. Each API
// pins memory only for itself, so the CPU still copies from OpenCL's pinned memory to the PBO.
#include "core/backends/common/composed_path.hpp"
#include "core/backends/opencl/strategies/readback.hpp"
#include "core/backends/opencl/uploaders.hpp"
#include "core/gl/texture_upload.hpp"

namespace blitlens::opencl {
namespace {

class PinnedSink {
 public:
  PinnedSink(Backend& backend, const gl::Texture& texture)
      : backend_(&backend),
        readback_(backend, texture.format()),
        staging_(backend.download_queue().get(), texture.format().bytes()),
        upload_(texture) {}

  void deliver(Recorder& recorder, const auto& draw) {
    draw(readback_.target());
    Queue& queue = backend_->download_queue();
    queue.wait_for(backend_->stream());
    readback_.download(queue, staging_.start(), Memory::pinned, recorder);
    downloaded_.set(queue);
  }

  const DeviceFence& fence() const { return downloaded_; }

  void finish(Recorder& recorder) { upload_.from(staging_.start(), recorder); }

 private:
  Backend* backend_;
  Readback readback_;
  PinnedMemory staging_;
  gl::StagedUpload upload_;
  QueueFence downloaded_;
};

}  // namespace

std::unique_ptr<TransferPath> open_pinned_path(Backends& backends, const gl::Texture& texture) {
  return compose_path<Backend, PinnedUploader, PinnedSink>(backends, texture);
}

}  // namespace blitlens::opencl
