// cuda-pageable: the naive approach. The result is downloaded to ordinary host memory and uploaded
// again through GL. It needs no interop, so it works when GL runs on another GPU.
#include "core/backends/common/composed_path.hpp"
#include "core/backends/cuda/uploaders.hpp"
#include "core/gl/texture_upload.hpp"

namespace blitlens::cuda {
namespace {

class PageableSink {
 public:
  PageableSink(Backend& backend, const gl::Texture& texture)
      : stream_(&backend.stream()),
        device_(texture.format().bytes()),
        host_(texture.format()),
        upload_(texture) {}

  void deliver(Recorder& recorder, const auto& draw) {
    const std::size_t bytes = host_.format().bytes();
    draw(DevicePixels::packed(host_.format(), device_.start()));
    // The download would wait for the kernels anyway. Waiting here keeps that out of its timing.
    recorder.time(Stage::wait("kernels done"), [&] { stream_->synchronize(); });
    stream_->time(Stage::copy("download", Memory::cuda, Memory::host, bytes), recorder, [&] {
      stream_->copy(device_.start(), host_.view().plane.start, bytes);
      stream_->synchronize();
    });
    upload_.from(host_.view(), recorder);
  }

 private:
  Stream* stream_;
  DeviceMemory device_;
  HostImage host_;
  gl::TextureUpload upload_;
};

}  // namespace

std::unique_ptr<TransferPath> open_pageable_path(Backends& backends, const gl::Texture& texture) {
  return compose_path<Backend, PageableUploader, PageableSink>(backends, texture);
}

}  // namespace blitlens::cuda
