// opencl-pageable: blocking writes and reads of ordinary memory, then an upload through GL. It
// works on every OpenCL device.
#include "core/backend/composed_lane.hpp"
#include "core/gl/texture_upload.hpp"
#include "core/opencl/inlets.hpp"
#include "core/opencl/readback.hpp"

namespace blitlens::opencl {
namespace {

class PageableRoute {
 public:
  PageableRoute(Backend& backend, const gl::Texture& texture)
      : queue_(&backend.kernel_queue()),
        readback_(backend, texture.size()),
        host_(texture.size()),
        upload_(texture) {}

  void deliver(Recorder& recorder, const auto& draw) {
    draw(readback_.target());
    // The read would wait for the kernels anyway, and be blamed for their time.
    recorder.time(Stage::wait("kernels done"), [&] { queue_->finish(); });
    readback_.download(*queue_, host_.view().plane.start, Memory::host, recorder);
    upload_.from(host_.view(), recorder);
  }

 private:
  Queue* queue_;
  Readback readback_;
  Image host_;
  gl::TextureUpload upload_;
};

}  // namespace

std::unique_ptr<Lane> open_pageable_lane(Backends& backends, const gl::Texture& texture) {
  return compose_lane<Backend, PageableInlet, PageableRoute>(backends, texture);
}

}  // namespace blitlens::opencl
