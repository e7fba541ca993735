#include "core/backends/cuda/backend.hpp"

namespace blitlens::cuda {

void Backend::HistogramPass::clear_bins(Stream& stream) {
  check(cudaMemsetAsync(results_.start().pointer, 0, sizeof(kernels::Measurements::bins),
                        stream.get()),
        "cudaMemsetAsync");
}

void Backend::HistogramPass::count(const DevicePixels& before, const DevicePixels& after,
                                   const Target& target, Stream& stream) {
  has_figures_ = false;
  clear_bins(stream);
  launch::histogram(before, after, results_.start(), target, stream.get());
  check_launch("the histogram kernel");
}

void Backend::HistogramPass::measure(const FloatCall& call, const Operands& operands,
                                     const Target& target, Stream& stream) {
  has_figures_ = true;
  clear_bins(stream);
  backend_->launch(call, operands, target, stream,
                   reinterpret_cast<kernels::Measurements*>(results_.start().pointer));
}

void Backend::HistogramPass::fetch(Stream& stream, Recorder& recorder) {
  const std::size_t bytes = measured_bytes(has_figures_);
  stream.time(Stage::copy("counts", Memory::cuda, Memory::pinned, bytes), recorder,
              [&] { stream.copy(results_.start(), fetched_.start(), bytes); });
}

Histogram Backend::HistogramPass::histogram() const {
  return histogram_from(*reinterpret_cast<const kernels::Measurements*>(fetched_.start()),
                        has_figures_);
}

}  // namespace blitlens::cuda
