#include "core/opencl/inlets.hpp"

namespace blitlens::opencl {

DevicePicture PageableInlet::admit(const Frame& frame, Recorder& recorder) {
  const auto& source = std::get<HostPicture>(frame.picture);
  const std::size_t bytes = source.format.bytes();
  const DeviceMemory& memory = device_.reserve(bytes, backend_->device());
  const auto target = DevicePicture::packed(source.format, memory.start());

  Queue& queue = backend_->kernel_queue();
  queue.time(Stage::copy("upload", Memory::host, Memory::opencl, bytes), recorder, [&] {
    for (int plane = 0; plane < source.format.pixel.plane_count(); ++plane) {
      const auto& from = source.planes.at(plane);
      const auto& to = target.planes.at(plane);
      const PlaneExtent extent = source.format.extent(plane);
      queue.enqueue("clEnqueueWriteBufferRect", [&](const auto& commands, cl::Event* event) {
        return commands.enqueueWriteBufferRect(memory.buffer(), CL_TRUE, {to.start.offset, 0, 0},
                                               {0, 0, 0}, {extent.row_bytes, extent.rows, 1},
                                               to.pitch, 0, from.pitch, 0, from.start, nullptr,
                                               event);
      });
    }
  });
  return target;
}

DevicePicture PinnedInlet::admit(const Frame& frame, Recorder& recorder) {
  const auto& source = std::get<HostPicture>(frame.picture);
  const std::size_t bytes = source.format.bytes();
  Queue& queue = backend_->transfer_queue();
  HostAddress staged = staging_.reserve(bytes, backend_->device(), queue).start();
  const DeviceMemory& memory = device_.reserve(bytes, backend_->device());

  recorder.time(Stage::copy("stage", Memory::host, Memory::pinned, bytes),
                [&] { copy_planes(source, HostPicture::packed(source.format, staged)); });
  queue.time(Stage::copy("upload", Memory::pinned, Memory::opencl, bytes), recorder, [&] {
    queue.enqueue("clEnqueueWriteBuffer", [&](const auto& commands, cl::Event* event) {
      return commands.enqueueWriteBuffer(memory.buffer(), CL_FALSE, 0, bytes, staged, nullptr,
                                         event);
    });
  });
  backend_->kernel_queue().follow(queue);
  return DevicePicture::packed(source.format, memory.start());
}

}  // namespace blitlens::opencl
