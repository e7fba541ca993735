// opencl-pageable: blocking writes and reads of ordinary memory, then an upload through GL. It
// works on every OpenCL device.
#include "core/backends/common/composed_path.hpp"
#include "core/backends/opencl/strategies/readback.hpp"
#include "core/backends/opencl/uploaders.hpp"
#include "core/gl/texture_upload.hpp"

namespace blitlens::opencl {
namespace {

class PageableSink {
 public:
  PageableSink(Backend& backend, const gl::Texture& texture)
      : queue_(&backend.stream()),
        readback_(backend, texture.format()),
        host_(texture.format()),
        upload_(texture) {}

  void deliver(Recorder& recorder, const auto& draw) {
    draw(readback_.target());
    // The read would wait for the kernels anyway. Waiting here keeps that out of its timing.
    recorder.time(Stage::wait("kernels done"), [&] { queue_->synchronize(); });
    readback_.download(*queue_, host_.view().plane.start, Memory::host, recorder);
    upload_.from(host_.view(), recorder);
  }

 private:
  Queue* queue_;
  Readback readback_;
  HostImage host_;
  gl::TextureUpload upload_;
};

}  // namespace

std::unique_ptr<TransferPath> open_pageable_path(Backends& backends, const gl::Texture& texture) {
  return compose_path<Backend, PageableUploader, PageableSink>(backends, texture);
}

}  // namespace blitlens::opencl
