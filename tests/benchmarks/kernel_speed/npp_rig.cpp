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

/// NPP's blurs and median for one type of pixel. It has a function of another name for each type.
// NOLINTNEXTLINE(*-macro-usage): only a macro can build the names
#define NPP_FUNCTIONS(Name, Type, suffix, with_float_taps)                                       \
  struct Name {                                                                                  \
    using Sample = Type;                                                                         \
    static constexpr auto gauss = nppiFilterGauss_##suffix##_Ctx;                                \
    static constexpr auto gauss_border = nppiFilterGaussBorder_##suffix##_Ctx;                   \
    static constexpr auto wide_gauss = nppiFilterGaussAdvancedBorder_##suffix##_Ctx;             \
    static constexpr auto box = nppiFilterBox_##suffix##_Ctx;                                    \
    static constexpr auto box_border = nppiFilterBoxBorder_##suffix##_Ctx;                       \
    static constexpr auto median = nppiFilterMedian_##suffix##_Ctx;                              \
    static constexpr auto median_bytes = nppiFilterMedianGetBufferSize_##suffix##_Ctx;           \
    static constexpr auto row = nppiFilterRow##with_float_taps##suffix##_Ctx;                    \
    static constexpr auto row_border = nppiFilterRowBorder##with_float_taps##suffix##_Ctx;       \
    static constexpr auto column = nppiFilterColumn##with_float_taps##suffix##_Ctx;              \
    static constexpr auto column_border = nppiFilterColumnBorder##with_float_taps##suffix##_Ctx; \
  }
NPP_FUNCTIONS(ForRgba8, Npp8u, 8u_C4R, 32f_);
NPP_FUNCTIONS(ForGrey16, Npp16u, 16u_C1R, 32f_);
NPP_FUNCTIONS(ForRgba16, Npp16u, 16u_C4R, 32f_);
NPP_FUNCTIONS(ForGreyFloats, Npp32f, 32f_C1R, _);
NPP_FUNCTIONS(ForRgbaFloats, Npp32f, 32f_C4R, _);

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
    const PixelFormat& pixel = slots()[0].picture.format.pixel;
    if (pixel == nv12 && chain.empty()) {
      return {conversion()};
    }
    if (pixel.has_chroma() || chain.size() != 1) {
      return {};
    }
    const Filter& filter = chain[0];
    const int n = filter.values().empty() ? 0 : static_cast<int>(filter.values()[0]);
    if (pixel.is_float) {
      return pixel == grey32f ? smoothing<ForGreyFloats>(filter, n)
                              : smoothing<ForRgbaFloats>(filter, n);
    }
    if (pixel != rgba8) {
      return pixel == grey16 ? smoothing<ForGrey16>(filter, n) : smoothing<ForRgba16>(filter, n);
    }
    const NppiSize mask{n, n};
    const NppiPoint centre{n / 2, n / 2};
    if (filter.name() == "sobel") {
      return {plain(nppiFilterSobelHoriz_8u_C4R_Ctx),
              bordered(nppiFilterSobelHorizBorder_8u_C4R_Ctx)};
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
    return smoothing<ForRgba8>(filter, n);
  }

 private:
  static void check(NppStatus status) {
    if (status != NPP_SUCCESS) {
      throw Error("NPP answers {}", static_cast<int>(status));
    }
  }

  NppiSize size() const { return {slots()[0].target.size.width, slots()[0].target.size.height}; }
  int pitch() const { return static_cast<int>(slots()[0].target.plane.pitch); }
  template <class Sample>
  const Sample* source(std::size_t slot) const {
    return reinterpret_cast<Sample*>(slots()[slot].picture.planes[0].start.pointer);
  }
  template <class Sample>
  Sample* target(std::size_t slot) const {
    return reinterpret_cast<Sample*>(slots()[slot].target.plane.start.pointer);
  }

  template <class Sample, class... Rest>
  Call plain(NppStatus (*function)(const Sample*, Rest...), auto... arguments) const {
    return [=, this](std::size_t slot) {
      check(function(source<Sample>(slot), pitch(), target<Sample>(slot), pitch(), size(),
                     arguments..., context_));
    };
  }

  template <class Sample, class... Rest>
  Call bordered(NppStatus (*function)(const Sample*, Rest...), auto... arguments) const {
    return [=, this](std::size_t slot) {
      check(function(source<Sample>(slot), pitch(), size(), {}, target<Sample>(slot), pitch(),
                     size(), arguments..., NPP_BORDER_REPLICATE, context_));
    };
  }

  Call conversion() const {
    return [this](std::size_t slot) {
      const auto& planes = slots()[slot].picture.planes;
      const std::array<const Npp8u*, 2> starts{planes[0].start.pointer, planes[1].start.pointer};
      check(nppiNV12ToRGB_709CSC_8u_P2C3R_Ctx(starts.data(), size().width, target<Npp8u>(slot),
                                              3 * size().width, size(), context_));
    };
  }

  /// The calls for a Gaussian, box or median of `n` by `n`. Empty for any other filter.
  template <class Npp>
  std::vector<Call> smoothing(const Filter& filter, int n) {
    const NppiSize mask{n, n};
    const NppiPoint centre{n / 2, n / 2};
    if (filter.name() == "gaussian") {
      return n == 3 ? std::vector{plain(Npp::gauss, NPP_MASK_SIZE_3_X_3),
                                  bordered(Npp::gauss_border, NPP_MASK_SIZE_3_X_3)}
                    : blurs<Npp>(gaussian_weights(n));
    }
    if (filter.name() == "box") {
      std::vector calls = blurs<Npp>(std::vector(n, 1 / static_cast<float>(n)));
      calls.push_back(plain(Npp::box, mask, centre));
      calls.push_back(bordered(Npp::box_border, mask, centre));
      return calls;
    }
    if (filter.name() == "median") {
      Npp32u bytes = 0;
      check(Npp::median_bytes(size(), mask, &bytes, context_));
      return {plain(Npp::median, mask, centre, table_.emplace(bytes + 1).start().pointer)};
    }
    return {};
  }

  /// Both variants: a single 2D call, and a row pass followed by a column pass.
  template <class Npp, class Sample = typename Npp::Sample>
  std::vector<Call> blurs(const std::vector<float>& weights) {
    const auto n = static_cast<int>(weights.size());
    const auto* taps = reinterpret_cast<float*>(table_.emplace(on_device(weights)).start().pointer);
    const std::size_t margin = std::size_t{1} * n * pitch();
    const std::size_t bytes = slots()[0].picture.format.bytes();
    auto* between =
        reinterpret_cast<Sample*>(between_.emplace(bytes + (2 * margin)).start().pointer + margin);
    const auto with_borders = [=, this](std::size_t slot) {
      check(Npp::row_border(source<Sample>(slot), pitch(), size(), {}, between, pitch(), size(),
                            taps, n, n / 2, NPP_BORDER_REPLICATE, context_));
      check(Npp::column_border(between, pitch(), size(), {}, target<Sample>(slot), pitch(), size(),
                               taps, n, n / 2, NPP_BORDER_REPLICATE, context_));
    };
    const auto without = [=, this](std::size_t slot) {
      check(Npp::row(source<Sample>(slot), pitch(), between, pitch(), size(), taps, n, n / 2,
                     context_));
      check(Npp::column(between, pitch(), target<Sample>(slot), pitch(), size(), taps, n, n / 2,
                        context_));
    };
    return {bordered(Npp::wide_gauss, n, taps), with_borders, without};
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
