// Times every variant of a filter that NPP offers, with and without border handling. NPP's Sobel
// computes one direction, and its colour conversion repeats chroma and writes three channels.

#include <npp.h>

#include "tests/benchmarks/kernel_speed/cuda_slots.hpp"

namespace blitlens::benchmark {
namespace {

template <class Value>
cuda::DeviceMemory on_device(const std::vector<Value>& values) {
  const std::size_t bytes = std::span(values).size_bytes();
  cuda::DeviceMemory memory(bytes);
  cuda::check(cudaMemcpy(memory.start().pointer, values.data(), bytes, cudaMemcpyHostToDevice),
              "cudaMemcpy");
  return memory;
}

std::vector<float> gaussian_weights(int size) {
  const kernels::Taps half = ops::Gaussian::make(size, 0).taps;
  std::vector<float> weights;
  for (int i = -size / 2; i <= size / 2; ++i) {
    weights.push_back(half.at[std::abs(i)]);
  }
  return weights;
}

class NppRig final : public CudaSlots {
 public:
  explicit NppRig(Backends& backends) : CudaSlots(backends) {
    cudaDeviceProp device{};
    const int ordinal = backend().device().ordinal();
    cuda::check(cudaGetDeviceProperties(&device, ordinal), "cudaGetDeviceProperties");
    context_ = {backend().stream().get(),
                ordinal,
                device.multiProcessorCount,
                device.maxThreadsPerMultiProcessor,
                device.maxThreadsPerBlock,
                device.sharedMemPerBlock,
                device.major,
                device.minor,
                cudaStreamNonBlocking};
  }

  std::vector<Call> calls_for(const FilterChain& chain) override {
    const bool is_nv12 = slots()[0].picture.format.pixel == nv12;
    if (chain.size() != (is_nv12 ? 0 : 1)) {
      return {};
    }
    if (is_nv12) {
      return {conversion()};
    }
    const Filter& filter = chain[0];
    const int n = filter.values().empty() ? 0 : static_cast<int>(filter.values()[0]);
    const NppiSize mask{n, n};
    const NppiPoint centre{n / 2, n / 2};
    if (filter.name() == "gaussian") {
      return n == 3 ? std::vector{plain(nppiFilterGauss_8u_C4R_Ctx, NPP_MASK_SIZE_3_X_3),
                                  bordered(nppiFilterGaussBorder_8u_C4R_Ctx, NPP_MASK_SIZE_3_X_3)}
                    : blurs(gaussian_weights(n));
    }
    if (filter.name() == "box") {
      std::vector calls = blurs(std::vector(n, 1 / static_cast<float>(n)));
      calls.push_back(plain(nppiFilterBox_8u_C4R_Ctx, mask, centre));
      calls.push_back(bordered(nppiFilterBoxBorder_8u_C4R_Ctx, mask, centre));
      return calls;
    }
    if (filter.name() == "sobel") {
      return {plain(nppiFilterSobelHoriz_8u_C4R_Ctx),
              bordered(nppiFilterSobelHorizBorder_8u_C4R_Ctx)};
    }
    if (filter.name() == "median") {
      Npp32u bytes = 0;
      check(nppiFilterMedianGetBufferSize_8u_C4R_Ctx(size(), mask, &bytes, context_));
      Npp8u* buffer = table_.emplace(bytes + 1).start().pointer;
      return {plain(nppiFilterMedian_8u_C4R_Ctx, mask, centre, buffer)};
    }
    if (filter.name() == "dilate") {
      const Npp8u* ones =
          table_.emplace(on_device(std::vector<Npp8u>(std::size_t{1} * n * n, 1))).start().pointer;
      std::vector calls{plain(nppiDilate_8u_C4R_Ctx, ones, mask, centre),
                        plain(nppiFilterMax_8u_C4R_Ctx, mask, centre)};
      if (n == 3) {
        calls.push_back(plain(nppiDilate3x3_8u_C4R_Ctx));
        calls.push_back(bordered(nppiDilate3x3Border_8u_C4R_Ctx));
      }
      return calls;
    }
    return {};
  }

 private:
  static void check(NppStatus status) {
    if (status != NPP_SUCCESS) {
      throw Error("NPP answers {}", static_cast<int>(status));
    }
  }

  NppiSize size() const { return {slots()[0].target.size.width, slots()[0].target.size.height}; }
  int pitch() const { return static_cast<int>(slots()[0].target.plane.pitch); }
  Npp8u* source(std::size_t slot) const { return slots()[slot].picture.planes[0].start.pointer; }
  Npp8u* target(std::size_t slot) const { return slots()[slot].target.plane.start.pointer; }

  Call plain(auto* function, auto... arguments) const {
    return [=, this](std::size_t slot) {
      check(function(source(slot), pitch(), target(slot), pitch(), size(), arguments..., context_));
    };
  }

  Call bordered(auto* function, auto... arguments) const {
    return [=, this](std::size_t slot) {
      check(function(source(slot), pitch(), size(), {}, target(slot), pitch(), size(), arguments...,
                     NPP_BORDER_REPLICATE, context_));
    };
  }

  Call conversion() const {
    return [this](std::size_t slot) {
      const auto& planes = slots()[slot].picture.planes;
      const std::array<const Npp8u*, 2> starts{planes[0].start.pointer, planes[1].start.pointer};
      check(nppiNV12ToRGB_709CSC_8u_P2C3R_Ctx(starts.data(), size().width, target(slot),
                                              3 * size().width, size(), context_));
    };
  }

  /// Both variants: a single 2D call, and a row pass followed by a column pass.
  std::vector<Call> blurs(const std::vector<float>& weights) {
    const auto n = static_cast<int>(weights.size());
    const auto* taps = reinterpret_cast<float*>(table_.emplace(on_device(weights)).start().pointer);
    const std::size_t margin = std::size_t{1} * n * pitch();
    Npp8u* between =
        between_.emplace(rgba_bytes(slots()[0].target.size) + (2 * margin)).start().pointer +
        margin;
    const auto with_borders = [=, this](std::size_t slot) {
      check(nppiFilterRowBorder32f_8u_C4R_Ctx(source(slot), pitch(), size(), {}, between, pitch(),
                                              size(), taps, n, n / 2, NPP_BORDER_REPLICATE,
                                              context_));
      check(nppiFilterColumnBorder32f_8u_C4R_Ctx(between, pitch(), size(), {}, target(slot),
                                                 pitch(), size(), taps, n, n / 2,
                                                 NPP_BORDER_REPLICATE, context_));
    };
    const auto without = [=, this](std::size_t slot) {
      check(nppiFilterRow32f_8u_C4R_Ctx(source(slot), pitch(), between, pitch(), size(), taps, n,
                                        n / 2, context_));
      check(nppiFilterColumn32f_8u_C4R_Ctx(between, pitch(), target(slot), pitch(), size(), taps, n,
                                           n / 2, context_));
    };
    return {bordered(nppiFilterGaussAdvancedBorder_8u_C4R_Ctx, n, taps), with_borders, without};
  }

  NppStreamContext context_{};
  std::optional<cuda::DeviceMemory> table_;
  std::optional<cuda::DeviceMemory> between_;
};

}  // namespace

std::unique_ptr<Rig> npp_rig(Backends& backends) {
  return std::make_unique<NppRig>(backends);
}

}  // namespace blitlens::benchmark
