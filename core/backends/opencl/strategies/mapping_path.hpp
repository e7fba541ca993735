#pragma once

#include <cstddef>
#include <memory>
#include <utility>

#include "core/backends/common/composed_path.hpp"
#include "core/backends/common/staging.hpp"
#include "core/backends/opencl/backend.hpp"
#include "core/gl/texture_upload.hpp"

// The uploader and sink for memory that the host accesses by mapping it. A `Mappable` has:
//
//   Mappable(&backend, bytes)
//   start()                   returns the device Address
//   map(queue, flags, bytes)  queues a map; the HostAddress is valid once the map has run
//   unmap(queue, host)        queues an unmap
namespace blitlens::opencl {

/// Runs and times a map or unmap. It is recorded as a copy on a device with its own memory, and as
/// a wait on a device that shares host memory, where no pixels move.
void time_map_or_unmap(const Device& device, const Stage& copy, Queue& queue, Recorder& recorder,
                       const auto& work) {
  if (device.shares_host_memory()) {
    recorder.time(Stage::wait(copy.name), work);
  } else {
    queue.time(copy, recorder, work);
  }
}

template <class Mappable>
class MappingUploader {
 public:
  explicit MappingUploader(Backend& backend) : backend_(&backend) {}

  DevicePicture upload(const Frame& frame, Recorder& recorder) {
    if (const auto* on_device = std::get_if<DevicePicture>(&frame.picture)) {
      return *on_device;
    }
    const std::size_t bytes = frame.format().bytes();
    const Mappable& memory = memory_.reserve(bytes, backend_);
    Queue& queue = backend_->upload_queue();

    HostAddress host = nullptr;
    recorder.time(Stage::wait("map input"), [&] {
      host = memory.map(queue, CL_MAP_WRITE_INVALIDATE_REGION, bytes);
      queue.synchronize();
    });
    stage(frame, host, recorder);
    time_map_or_unmap(backend_->device(),
                      Stage::copy("unmap input", Memory::pinned, Memory::opencl, bytes), queue,
                      recorder, [&] { memory.unmap(queue, host); });
    backend_->stream().wait_for(queue);
    return DevicePicture::packed(frame.format(), memory.start());
  }

 private:
  Backend* backend_;
  GrowingBuffer<Mappable> memory_;
};

template <class Mappable>
class MappingSink : Immovable {
 public:
  MappingSink(Backend& backend, const gl::Texture& texture)
      : backend_(&backend),
        format_(texture.format()),
        memory_(&backend, format_.bytes()),
        upload_(texture) {}
  ~MappingSink() {
    if (host_ != nullptr) {  // the frame was abandoned before `finish`
      refusal_from([this] { unmap(); });
      backend_->drain();
    }
  }

  void deliver(Recorder& recorder, const auto& draw) {
    draw(DevicePixels::packed(format_, memory_.start()));
    const std::size_t bytes = format_.bytes();
    Queue& queue = backend_->download_queue();
    queue.wait_for(backend_->stream());
    time_map_or_unmap(backend_->device(),
                      Stage::copy("map result", Memory::opencl, Memory::pinned, bytes), queue,
                      recorder, [&] { host_ = memory_.map(queue, CL_MAP_READ, bytes); });
    mapped_.set(queue);
  }

  const DeviceFence& fence() const { return mapped_; }

  void finish(Recorder& recorder) {
    upload_.from(host_, recorder);
    recorder.time(Stage::wait("unmap result"), [this] { unmap(); });
  }

 private:
  /// Unmaps on the kernel queue, so that the unmap precedes the next kernel that writes the memory.
  void unmap() { memory_.unmap(backend_->stream(), std::exchange(host_, nullptr)); }

  Backend* backend_;
  PictureFormat format_;
  Mappable memory_;
  HostAddress host_ = nullptr;
  gl::StagedUpload upload_;
  QueueFence mapped_;
};

template <class Mappable>
std::unique_ptr<TransferPath> compose_mapping_path(Backends& backends, const gl::Texture& texture) {
  return compose_path<Backend, MappingUploader<Mappable>, MappingSink<Mappable>>(backends, texture);
}

}  // namespace blitlens::opencl
