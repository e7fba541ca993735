#include <cstdlib>
#include <mutex>

#include <opencv2/core/utility.hpp>

#include "core/backends/cpu/float_kernels.hpp"

namespace blitlens::cpu {

void Backend::HistogramPass::count(const HostPixels& before, const HostPixels& after,
                                   const HostPixels& target, Stream& /*stream*/) {
  histogram_ = {};
  std::mutex mutex;
  const auto count_rows = [&](const cv::Range& rows) {
    Histogram own;
    for (int y = rows.start; y < rows.end; ++y) {
      const std::uint8_t* was = before.plane.row(y);
      const std::uint8_t* is = after.plane.row(y);
      for (int x = 0; x < after.size.width; ++x, was += rgba_pixel_bytes, is += rgba_pixel_bytes) {
        for (std::size_t channel = 0; channel < own.rgb.size(); ++channel) {
          ++own.rgb[channel][is[channel]];
          ++own.change[std::abs(is[channel] - was[channel])];
        }
      }
    }
    const std::scoped_lock lock(mutex);
    histogram_ += own;
  };
  cv::parallel_for_(cv::Range(0, after.size.height), count_rows, cv::getNumThreads());
  copy_pixels(after, target);
}

void Backend::HistogramPass::measure(const FloatCall& call, const Operands& operands,
                                     const HostPixels& target, Stream& stream) {
  const auto results = std::make_unique<kernels::Measurements>();
  measure_pixels(call, operands, *results);
  histogram_ = histogram_from(*results, true);
  const kernels::Storage& storage = call.arguments.source;
  launch(float_call::copy({storage, target.size}, storage), operands, target, stream);
}

}  // namespace blitlens::cpu
