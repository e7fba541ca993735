// The rigs that work in host memory. They run only the Gaussian, on RGBA8.

#include <opencv2/imgproc.hpp>

#include "core/backends/common/pass.hpp"
#include "core/backends/cpu/backend.hpp"
#include "tests/benchmarks/kernel_speed/rig.hpp"

namespace blitlens::benchmark {
namespace {

class CpuRig final : public Rig {
 public:
  explicit CpuRig(bool is_opencv) : is_opencv_(is_opencv) {}

  void load(std::span<const Frame> frames) override {
    slots_.clear();
    for (const Frame& frame : frames) {
      slots_.push_back(
          {as_mat(std::get<HostPicture>(frame.picture), 0), host_target(frame.format())});
    }
  }

  std::vector<Call> calls_for(const FilterChain& chain) override {
    const auto blur = std::get<ops::Gaussian>(passes_for(chain).back().operation);
    return {[this, blur](std::size_t index) { run(blur, slots_[index]); }};
  }

  void finish() override {}
  cv::Mat result(std::size_t index) override {
    return is_opencv_ ? cv::Mat() : slots_[index].target;
  }

 private:
  struct Slot {
    cv::Mat source;
    cv::Mat target;
  };

  void run(const ops::Gaussian& blur, Slot& slot) const {
    if (is_opencv_) {
      cv::GaussianBlur(slot.source, slot.target, {blur.size, blur.size}, blur.sigma);
      return;
    }
    const PictureFormat format{.size = {slot.source.cols, slot.source.rows}};
    cpu::Stream stream;
    cpu::Backend::apply(blur, HostPixels::packed(format, slot.source.data),
                        HostPixels::packed(format, slot.target.data), stream);
  }

  bool is_opencv_;
  std::vector<Slot> slots_;
};

}  // namespace

std::unique_ptr<Rig> cpu_rig() {
  return std::make_unique<CpuRig>(false);
}

std::unique_ptr<Rig> mat_rig() {
  return std::make_unique<CpuRig>(true);
}

}  // namespace blitlens::benchmark
