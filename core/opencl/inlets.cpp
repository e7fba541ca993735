#include "core/opencl/inlets.hpp"

#include "core/backend/staging.hpp"

namespace blitlens::opencl {
namespace {

DevicePicture upload(const HostPicture& source, Memory from, const DeviceMemory& memory,
                     Queue& queue, cl_bool blocking, Recorder& recorder) {
  const auto target = DevicePicture::packed(source.format, memory.start());
  queue.time(Stage::copy("upload", from, Memory::opencl, source.format.bytes()), recorder, [&] {
    for (int plane = 0; plane < source.format.pixel.plane_count(); ++plane) {
      const auto& host = source.planes.at(plane);
      const auto& device = target.planes.at(plane);
      const PlaneExtent extent = source.format.extent(plane);
      queue.enqueue("clEnqueueWriteBufferRect", [&](const auto& commands, cl::Event* event) {
        return commands.enqueueWriteBufferRect(memory.buffer(), blocking,
                                               {device.start.offset, 0, 0}, {0, 0, 0},
                                               {extent.row_bytes, extent.rows, 1}, device.pitch, 0,
                                               host.pitch, 0, host.start, nullptr, event);
      });
    }
  });
  return target;
}

}  // namespace

DevicePicture PageableInlet::admit(const Frame& frame, Recorder& recorder) {
  return upload(std::get<HostPicture>(frame.picture), memory_seen_by(Memory::opencl, frame),
                device_.reserve(frame.format().bytes(), backend_->device()),
                backend_->kernel_queue(), CL_TRUE, recorder);
}

DevicePicture PinnedInlet::admit(const Frame& frame, Recorder& recorder) {
  const std::size_t bytes = frame.format().bytes();
  Queue& queue = backend_->upload_queue();
  const HostPicture pinned =
      frame.pinned_for == Memory::opencl
          ? std::get<HostPicture>(frame.picture)
          : stage(frame, staging_.reserve(bytes, queue.get()).start(), recorder);
  const DevicePicture uploaded =
      upload(pinned, Memory::pinned, device_.reserve(bytes, backend_->device()), queue, CL_FALSE,
             recorder);
  backend_->kernel_queue().follow(queue);
  return uploaded;
}

}  // namespace blitlens::opencl
