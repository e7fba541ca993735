#include "core/opencl/sharing_lane.hpp"

#include <utility>

namespace blitlens::opencl {

SharingLane::Crossing::Crossing(Backends* backends, std::size_t bytes)
    : buffer(bytes),
      writer(cuda::open_bridge(*backends, buffer)),
      reader(share_buffer(backends->get<Backend>().device(), buffer, CL_MEM_READ_ONLY)) {}

SharingLane::SharingLane(Backends& backends)
    : backends_(&backends),
      backend_(&backends.get<Backend>()),
      from_host_(*backend_),
      passes_(*backend_) {}

const Milestone* SharingLane::start(const Frame& frame, const Work& work, Recorder& recorder) {
  std::vector objects{shared()};
  DevicePicture picture;
  if (const auto* resident = std::get_if<CudaPicture>(&frame.picture)) {
    const Crossing& crossing = from_cuda_.reserve(resident->format.bytes(), backends_);
    crossing.writer->write(*resident, recorder);
    objects.emplace_back(crossing.reader.get(), true);
    picture = DevicePicture::packed(resident->format, {crossing.reader.get()});
  } else {
    picture = from_host_.admit(frame, recorder);
  }

  Queue& queue = backend_->kernel_queue();
  Acquisition acquisition(std::move(objects), queue, recorder);
  passes_.run(picture, frame.presentation.number, work, target(), recorder);
  if (work.has_user_kernel()) {
    recorder.time(Stage::wait("your kernel"), [&] { queue.finish(); });
  }
  acquisition.release(recorder);
  released_.set(queue);
  return &released_;
}

}  // namespace blitlens::opencl
