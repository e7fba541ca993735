#include "core/cuda/backend.hpp"

namespace blitlens::cuda {

static_assert(sizeof(Histogram) == kernels::histogram_bins * sizeof(std::uint32_t));

void Backend::Counter::count(const DeviceRgba& before, const DeviceRgba& after,
                             const Target& target) {
  check(cudaMemsetAsync(bins_.start().pointer, 0, sizeof(Histogram), stream_->get()),
        "cudaMemsetAsync");
  launch::histogram(before, after, bins_.start(), target, stream_->get());
  check_launch("the histogram kernel");
}

void Backend::Counter::fetch(Recorder& recorder) {
  stream_->time(Stage::copy("counts", Memory::cuda, Memory::pinned, sizeof(Histogram)), recorder,
                [&] { stream_->copy(bins_.start(), fetched_.start(), sizeof(Histogram)); });
}

Histogram Backend::Counter::histogram() const {
  return *reinterpret_cast<const Histogram*>(fetched_.start());
}

}  // namespace blitlens::cuda
