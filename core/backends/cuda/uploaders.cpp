#include "core/backends/cuda/uploaders.hpp"

#include "core/backends/common/staging.hpp"

namespace blitlens::cuda {
namespace {

CudaPicture copy_to_device(const HostPicture& source, Memory from,
                           GrowingBuffer<DeviceMemory>& device, Stream& stream,
                           Recorder& recorder) {
  const std::size_t bytes = source.format.bytes();
  const auto target = CudaPicture::packed(source.format, device.reserve(bytes).start());
  stream.time(Stage::copy("upload", from, Memory::cuda, bytes), recorder,
              [&] { stream.copy(source, target); });
  return target;
}

}  // namespace

CudaPicture PageableUploader::upload(const Frame& frame, Recorder& recorder) {
  if (const auto* resident = std::get_if<CudaPicture>(&frame.picture)) {
    return *resident;
  }
  return copy_to_device(std::get<HostPicture>(frame.picture), memory_seen_by(Memory::cuda, frame),
                        device_, *stream_, recorder);
}

CudaPicture PinnedUploader::upload(const Frame& frame, Recorder& recorder) {
  if (const auto* resident = std::get_if<CudaPicture>(&frame.picture)) {
    return *resident;
  }
  const HostPicture pinned =
      frame.pinned_for == Memory::cuda
          ? std::get<HostPicture>(frame.picture)
          : stage(frame, staging_.reserve(frame.format().bytes()).start(), recorder);
  const CudaPicture uploaded =
      copy_to_device(pinned, Memory::pinned, device_, backend_->upload_stream(), recorder);
  // Queue the wait before the sink maps its target. Doing so afterwards adds 0.12 ms per frame on
  // an H200.
  backend_->stream().wait_for(backend_->upload_stream());
  return uploaded;
}

}  // namespace blitlens::cuda
