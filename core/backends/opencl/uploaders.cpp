#include "core/backends/opencl/uploaders.hpp"

#include "core/backends/common/staging.hpp"
#include "core/backends/opencl/runtime/plane_copy.hpp"

namespace blitlens::opencl {
namespace {

DevicePicture copy_to_device(const HostPicture& source, Memory from, const DeviceMemory& memory,
                             Queue& queue, cl_bool blocking, Recorder& recorder) {
  const auto target = DevicePicture::packed(source.format, memory.start());
  queue.time(Stage::copy("upload", from, Memory::opencl, source.format.bytes()), recorder,
             [&] { copy_picture(source, target, queue, blocking); });
  return target;
}

}  // namespace

DevicePicture PageableUploader::upload(const Frame& frame, Recorder& recorder) {
  if (const auto* on_device = std::get_if<DevicePicture>(&frame.picture)) {
    return *on_device;
  }
  return copy_to_device(std::get<HostPicture>(frame.picture), memory_seen_by(Memory::opencl, frame),
                        device_.reserve(frame.format().bytes(), backend_->device()),
                        backend_->stream(), CL_TRUE, recorder);
}

DevicePicture PinnedUploader::upload(const Frame& frame, Recorder& recorder) {
  if (const auto* on_device = std::get_if<DevicePicture>(&frame.picture)) {
    return *on_device;
  }
  const std::size_t bytes = frame.format().bytes();
  Queue& queue = backend_->upload_queue();
  const HostPicture pinned =
      frame.pinned_for == Memory::opencl
          ? std::get<HostPicture>(frame.picture)
          : stage(frame, staging_.reserve(bytes, queue.get()).start(), recorder);
  const DevicePicture uploaded =
      copy_to_device(pinned, Memory::pinned, device_.reserve(bytes, backend_->device()), queue,
                     CL_FALSE, recorder);
  backend_->stream().wait_for(queue);
  return uploaded;
}

}  // namespace blitlens::opencl
