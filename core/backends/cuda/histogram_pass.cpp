#include "core/backends/cuda/backend.hpp"

namespace blitlens::cuda {

static_assert(sizeof(Histogram) == kernels::histogram_bins * sizeof(std::uint32_t));

void Backend::HistogramPass::count(const DeviceRgba& before, const DeviceRgba& after,
                                   const Target& target, Stream& stream) {
  check(cudaMemsetAsync(bins_.start().pointer, 0, sizeof(Histogram), stream.get()),
        "cudaMemsetAsync");
  launch::histogram(before, after, bins_.start(), target, stream.get());
  check_launch("the histogram kernel");
}

void Backend::HistogramPass::fetch(Stream& stream, Recorder& recorder) {
  stream.time(Stage::copy("counts", Memory::cuda, Memory::pinned, sizeof(Histogram)), recorder,
              [&] { stream.copy(bins_.start(), fetched_.start(), sizeof(Histogram)); });
}

Histogram Backend::HistogramPass::histogram() const {
  return *reinterpret_cast<const Histogram*>(fetched_.start());
}

}  // namespace blitlens::cuda
