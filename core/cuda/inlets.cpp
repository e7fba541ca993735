#include "core/cuda/inlets.hpp"

namespace blitlens::cuda {
namespace {

CudaPicture upload(const HostPicture& source, Memory from, Growing<DeviceMemory>& device,
                   Stream& stream, Recorder& recorder) {
  const std::size_t bytes = source.format.bytes();
  const auto target = CudaPicture::packed(source.format, device.reserve(bytes).start());
  stream.time(Stage::copy("upload", from, Memory::cuda, bytes), recorder,
              [&] { stream.copy(source, target); });
  return target;
}

}  // namespace

CudaPicture PageableInlet::admit(const Frame& frame, Recorder& recorder) {
  if (const auto* resident = std::get_if<CudaPicture>(&frame.picture)) {
    return *resident;
  }
  return upload(std::get<HostPicture>(frame.picture), Memory::host, device_, *stream_, recorder);
}

CudaPicture PinnedInlet::admit(const Frame& frame, Recorder& recorder) {
  if (const auto* resident = std::get_if<CudaPicture>(&frame.picture)) {
    return *resident;
  }
  const std::size_t bytes = frame.format().bytes();
  const auto staged = HostPicture::packed(frame.format(), staging_.reserve(bytes).start());
  recorder.time(Stage::copy("stage", Memory::host, Memory::pinned, bytes),
                [&] { copy_planes(std::get<HostPicture>(frame.picture), staged); });
  return upload(staged, Memory::pinned, device_, *stream_, recorder);
}

}  // namespace blitlens::cuda
