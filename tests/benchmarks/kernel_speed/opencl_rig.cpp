#include "core/backends/opencl/backend.hpp"
#include "tests/benchmarks/kernel_speed/own_calls.hpp"

namespace blitlens::benchmark {
namespace {

class OpenClRig final : public Rig {
 public:
  explicit OpenClRig(Backends& backends) : backend_(&backends.get<opencl::Backend>()) {}

  void load(std::span<const Frame> frames) override {
    slots_.clear();
    for (const Frame& frame : frames) {
      const PictureFormat& format = frame.format();
      const opencl::DeviceMemory source(backend_->device(), format.bytes());
      const opencl::DeviceMemory target(backend_->device(), target_format(format).bytes());
      opencl::check(
          queue().enqueueWriteBuffer(source.buffer(), CL_TRUE, 0, format.bytes(),
                                     std::get<HostPicture>(frame.picture).planes[0].start),
          "clEnqueueWriteBuffer");
      slots_.push_back({opencl::DevicePicture::packed(format, source.start()),
                        opencl::DevicePixels::packed(target_format(format), target.start()), source,
                        target});
    }
  }

  std::vector<Call> calls_for(const FilterChain& chain) override {
    return {own_call(*backend_, chain, slots_)};
  }

  void finish() override { backend_->stream().synchronize(); }

  cv::Mat result(std::size_t slot) override {
    cv::Mat image = host_target(slots_[slot].picture.format);
    opencl::check(queue().enqueueReadBuffer(slots_[slot].target_memory.buffer(), CL_TRUE, 0,
                                            image.step * image.rows, image.data),
                  "clEnqueueReadBuffer");
    return image;
  }

 private:
  struct Slot {
    opencl::DevicePicture picture;
    opencl::DevicePixels target;
    opencl::DeviceMemory source_memory;
    opencl::DeviceMemory target_memory;
  };

  const cl::CommandQueue& queue() const { return backend_->stream().get(); }

  opencl::Backend* backend_;
  std::vector<Slot> slots_;
};

}  // namespace

std::unique_ptr<Rig> opencl_rig(Backends& backends) {
  return std::make_unique<OpenClRig>(backends);
}

}  // namespace blitlens::benchmark
