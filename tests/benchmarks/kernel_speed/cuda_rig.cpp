#include "tests/benchmarks/kernel_speed/cuda_slots.hpp"
#include "tests/benchmarks/kernel_speed/own_calls.hpp"

namespace blitlens::benchmark {
namespace {

class CudaRig final : public CudaSlots {
 public:
  using CudaSlots::CudaSlots;

  std::vector<Call> calls_for(const FilterChain& chain) override {
    return {own_call(backend(), chain, slots())};
  }

  cv::Mat result(std::size_t index) override {
    const Slot& slot = slots()[index];
    cv::Mat image = host_target(slot.picture.format);
    backend().stream().copy(slot.target.plane.start, image.data, image.step * image.rows);
    finish();
    return image;
  }
};

class MemcpyRig final : public CudaSlots {
 public:
  using CudaSlots::CudaSlots;

  std::vector<Call> calls_for(const FilterChain& /*chain*/) override {
    return {[this](std::size_t index) {
      const Slot& slot = slots()[index];
      cuda::check(cudaMemcpyAsync(slot.target.plane.start.pointer,
                                  slot.picture.planes[0].start.pointer, slot.picture.format.bytes(),
                                  cudaMemcpyDeviceToDevice, backend().stream().get()),
                  "cudaMemcpyAsync");
    }};
  }
};

}  // namespace

std::unique_ptr<Rig> cuda_rig(Backends& backends) {
  return std::make_unique<CudaRig>(backends);
}

std::unique_ptr<Rig> memcpy_rig(Backends& backends) {
  return std::make_unique<MemcpyRig>(backends);
}

double cuda_cycles_per_second(Backends& backends) {
  const auto attribute = [&](cudaDeviceAttr which) {
    int value = 0;
    cuda::check(
        cudaDeviceGetAttribute(&value, which, backends.get<cuda::Backend>().device().ordinal()),
        "cudaDeviceGetAttribute");
    return value;
  };
  return 1e3 * attribute(cudaDevAttrClockRate) * attribute(cudaDevAttrMultiProcessorCount);
}

}  // namespace blitlens::benchmark
