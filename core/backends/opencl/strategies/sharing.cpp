#include "core/backends/opencl/strategies/sharing.hpp"

namespace blitlens::opencl {

SharingUploader::SharedBuffer::SharedBuffer(SharingBackend* backend, std::size_t bytes)
    : buffer(bytes),
      writer(cuda::open_cuda_to_gl_copy(backend->backends(), buffer)),
      reader(share_buffer(backend->device().context(), buffer.name(), CL_MEM_READ_ONLY)) {}

bool SharingUploader::reads(Memory device_memory) const {
  return device_memory == Memory::opencl ||
         (device_memory == Memory::cuda && cuda::drives_gl(backend_->backends()));
}

DevicePicture SharingUploader::upload(const Frame& frame, Recorder& recorder) {
  const auto* source = std::get_if<CudaPicture>(&frame.picture);
  if (source == nullptr) {
    return from_host_.upload(frame, recorder);
  }
  const cl::BufferGL& shared = copy_to_gl(*source, recorder);
  backend_->set_shared_source(cl::Memory(shared.get(), true));
  return DevicePicture::packed(source->format, {shared.get()});
}

DevicePicture SharingUploader::upload_to_own_memory(const Frame& frame, Recorder& recorder) {
  const auto* source = std::get_if<CudaPicture>(&frame.picture);
  if (source == nullptr) {
    return from_host_.upload(frame, recorder);
  }
  const cl::BufferGL& shared = copy_to_gl(*source, recorder);
  const std::size_t bytes = source->format.bytes();
  const DeviceMemory& copy = own_copy_.reserve(bytes, backend_->device());
  Queue& queue = backend_->stream();
  Acquisition acquisition({shared}, queue, recorder);
  queue.time(Stage::copy("from GL buffer", Memory::gl, Memory::opencl, bytes), recorder, [&] {
    queue.enqueue("clEnqueueCopyBuffer", [&](const auto& commands, cl::Event* event) {
      return commands.enqueueCopyBuffer(shared, copy.buffer(), 0, 0, bytes, nullptr, event);
    });
  });
  acquisition.release(recorder);
  recorder.time(Stage::wait("OpenCL done"), [&] { queue.synchronize(); });
  return DevicePicture::packed(source->format, copy.start());
}

const cl::BufferGL& SharingUploader::copy_to_gl(const CudaPicture& source, Recorder& recorder) {
  const SharedBuffer& shared = from_cuda_.reserve(source.format.bytes(), backend_);
  shared.writer->write(source, recorder);
  return shared.reader;
}

}  // namespace blitlens::opencl
