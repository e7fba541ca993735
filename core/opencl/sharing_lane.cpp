#include "core/opencl/sharing_lane.hpp"

#include <utility>

#include "core/opencl/sharing_backend.hpp"

namespace blitlens::opencl {

SharingLane::Crossing::Crossing(Backends* backends, std::size_t bytes)
    : buffer(bytes),
      writer(cuda::open_bridge(*backends, buffer)),
      reader(share_buffer(backends->get<SharingBackend>().device(), buffer, CL_MEM_READ_ONLY)) {}

SharingLane::SharingLane(Backends& backends)
    : backends_(&backends),
      backend_(&backends.get<SharingBackend>()),
      from_host_(*backend_),
      passes_(*backend_, &backends.kernel_monitor()) {}

const Milestone* SharingLane::start(const Frame& frame, const Work& work, Recorder& recorder) {
  Queue& queue = backend_->kernel_queue();
  const bool runs_apart = work.has_user_kernel();
  std::vector objects{shared()};
  DevicePicture picture;
  if (const auto* resident = std::get_if<CudaPicture>(&frame.picture)) {
    const std::size_t bytes = resident->format.bytes();
    const Crossing& crossing = from_cuda_.reserve(bytes, backends_);
    crossing.writer->write(*resident, recorder);
    if (runs_apart) {
      picture = DevicePicture::packed(resident->format, copy_of(crossing.reader, bytes, recorder));
    } else {
      objects.emplace_back(crossing.reader.get(), true);
      picture = DevicePicture::packed(resident->format, {crossing.reader.get()});
    }
  } else {
    picture = from_host_.admit(frame, recorder);
  }
  DeviceRgba result;
  if (runs_apart) {
    result = passes_.run_apart(picture, frame.presentation.number, work, recorder);
    passes_.wait_for_user_kernels(recorder, [&] { queue.finish(); });
  }

  Acquisition acquisition(std::move(objects), queue, recorder);
  if (runs_apart) {
    passes_.copy_out(result, target(), recorder);
  } else {
    passes_.run(picture, frame.presentation.number, work, target(), recorder);
  }
  acquisition.release(recorder);
  released_.set(queue);
  return &released_;
}

/// GL has its buffer back when this returns.
Address SharingLane::copy_of(const cl::BufferGL& buffer, std::size_t bytes, Recorder& recorder) {
  Queue& queue = backend_->kernel_queue();
  const DeviceMemory& copy = own_copy_.reserve(bytes, device());
  Acquisition acquisition({buffer}, queue, recorder);
  queue.time(Stage::copy("from GL buffer", Memory::gl, Memory::opencl, bytes), recorder, [&] {
    queue.enqueue("clEnqueueCopyBuffer", [&](const auto& commands, cl::Event* event) {
      return commands.enqueueCopyBuffer(buffer, copy.buffer(), 0, 0, bytes, nullptr, event);
    });
  });
  acquisition.release(recorder);
  recorder.time(Stage::wait("OpenCL done"), [&] { queue.finish(); });
  return copy.start();
}

}  // namespace blitlens::opencl
