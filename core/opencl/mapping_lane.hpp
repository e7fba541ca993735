#pragma once

#include <cstddef>
#include <memory>
#include <utility>

#include "core/backend/composed_lane.hpp"
#include "core/backend/staging.hpp"
#include "core/gl/texture_upload.hpp"
#include "core/opencl/backend.hpp"

// The way in and out for memory that the host and the device take turns at. A `Mappable` has:
//
//   Mappable(&backend, bytes)
//   start()                   its Address
//   map(queue, flags, bytes)  enqueues; the HostAddress is good once that has run
//   unmap(queue, host)        enqueues
namespace blitlens::opencl {

/// Runs a map or unmap that hands pixels over. A device with memory of its own copies them then,
/// and one that shares the host's does not.
void hand_over(const Device& device, const Stage& copy, Queue& queue, Recorder& recorder,
               const auto& work) {
  if (device.shares_host_memory()) {
    recorder.time(Stage::wait(copy.name), work);
  } else {
    queue.time(copy, recorder, work);
  }
}

template <class Mappable>
class MappingInlet {
 public:
  explicit MappingInlet(Backend& backend) : backend_(&backend) {}

  DevicePicture admit(const Frame& frame, Recorder& recorder) {
    const std::size_t bytes = frame.format().bytes();
    const Mappable& memory = memory_.reserve(bytes, backend_);
    Queue& queue = backend_->upload_queue();

    HostAddress host = nullptr;
    recorder.time(Stage::wait("map input"), [&] {
      host = memory.map(queue, CL_MAP_WRITE_INVALIDATE_REGION, bytes);
      queue.finish();
    });
    stage(frame, host, recorder);
    hand_over(backend_->device(), Stage::copy("unmap input", Memory::pinned, Memory::opencl, bytes),
              queue, recorder, [&] { memory.unmap(queue, host); });
    backend_->kernel_queue().follow(queue);
    return DevicePicture::packed(frame.format(), memory.start());
  }

 private:
  Backend* backend_;
  Growing<Mappable> memory_;
};

template <class Mappable>
class MappingRoute : Immovable {
 public:
  MappingRoute(Backend& backend, const gl::Texture& texture)
      : backend_(&backend),
        size_(texture.size()),
        memory_(&backend, rgba_bytes(size_)),
        upload_(texture) {}
  ~MappingRoute() {
    if (host_ != nullptr) {  // the frame was given up before `finish`
      refusal_from([this] { unmap(); });
      backend_->drain();
    }
  }

  void deliver(Recorder& recorder, const auto& draw) {
    draw(DeviceRgba::packed(size_, memory_.start()));
    const std::size_t bytes = rgba_bytes(size_);
    Queue& queue = backend_->download_queue();
    queue.follow(backend_->kernel_queue());
    hand_over(backend_->device(), Stage::copy("map result", Memory::opencl, Memory::pinned, bytes),
              queue, recorder, [&] { host_ = memory_.map(queue, CL_MAP_READ, bytes); });
    mapped_.set(queue);
  }

  const Milestone& milestone() const { return mapped_; }

  void finish(Recorder& recorder) {
    upload_.from(HostRgba::packed(size_, host_), recorder);
    recorder.time(Stage::wait("unmap result"), [this] { unmap(); });
  }

 private:
  /// In the kernels' own queue, so that it comes before the next that writes here.
  void unmap() { memory_.unmap(backend_->kernel_queue(), std::exchange(host_, nullptr)); }

  Backend* backend_;
  Size size_;
  Mappable memory_;
  HostAddress host_ = nullptr;
  gl::TextureUpload upload_;
  QueueMilestone mapped_;
};

template <class Mappable>
std::unique_ptr<Lane> compose_mapping_lane(Backends& backends, const gl::Texture& texture) {
  return compose_lane<Backend, MappingInlet<Mappable>, MappingRoute<Mappable>>(backends, texture);
}

}  // namespace blitlens::opencl
