// Chooses how the CPU runs each analysis.
#include <cstdlib>

#include "core/backends/cpu/float_kernels.hpp"

namespace blitlens::cpu {
namespace {

void count_rgba8(const HostPixels& before, const HostPixels& after, Cores cores,
                 ResultWords results) {
  reduce_in_parallel(
      after.size.height, cores, results, [&](const cv::Range& rows, ResultWords own) {
        constexpr std::size_t levels = 256;
        std::uint32_t* bins = own.data();
        const int width = after.size.width;
        for (int y = rows.start; y < rows.end; ++y) {
          const std::uint8_t* was = before.plane.row(y);
          const std::uint8_t* is = after.plane.row(y);
          for (int x = 0; x < width; ++x, was += rgba_pixel_bytes, is += rgba_pixel_bytes) {
            for (std::size_t channel = 0; channel < 3; ++channel) {
              const int level = is[channel];
              const int change = std::abs(level - was[channel]);
              ++bins[(channel * levels) + level];
              ++bins[(3 * levels) + change];
            }
          }
        }
      });
}

}  // namespace

void Backend::Reduction::launch(const FloatCall& call, const Operands& operands,
                                const HostPixels& target, Stream& stream) {
  const kernels::Storage& storage = call.arguments.source;
  if (is_rgba8_histogram(call)) {
    count_rgba8(operands.other, operands.source, call.cores, results_);
    copy_pixels(operands.source, target);
  } else if (call.kernel == kernels::measuring_kernel) {
    measure_pixels(call, operands, results_);
    Backend::launch(float_call::copy({storage, target.size}, storage), operands, target, stream);
  } else if (call.kernel == kernels::comparing_kernel && storage.sample <= kernels::unorm16) {
    compare_integers(call, operands, results_);
  } else {
    analyse_items(call, operands, results_);
  }
}

}  // namespace blitlens::cpu
