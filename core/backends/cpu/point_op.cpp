#include "core/backends/cpu/point_op.hpp"

#include <cstring>
#include <vector>

#include <opencv2/core/utility.hpp>

#include "core/backends/cpu/rgba8_word.hpp"
#include "core/backends/cpu/simd/row_kernels.hpp"

namespace blitlens::cpu {

void point_op_row(std::span<std::uint32_t> row, int y, const PointOpArgs<HostPixels>& point_args) {
  for (const kernels::ColourStep& step : point_args.filters.steps()) {
    if (step.mixing == kernels::saturating || step.mixing == kernels::greying) {
      row_kernels().saturate(row, step.saturation);
    } else if (step.mixing == kernels::subtracting) {
      row_kernels().subtract(row, samples_in<std::uint32_t>(point_args.history.plane, y),
                             point_args.history_valid);
    }
    if (!ops::has_identity_table(step)) {
      for (std::uint32_t& pixel : row) {
        const auto level = [&](int c) { return step.table[channel_of(pixel, c)]; };
        pixel = with_levels(pixel, level(0), level(1), level(2));
      }
    }
  }
}

void point_op(const HostPixels& source, const HostPixels& target,
              const PointOpArgs<HostPixels>& point_args) {
  if (point_args.filters.steps().empty()) {
    copy_pixels(source, target);
    return;
  }
  cv::parallel_for_(cv::Range(0, source.size.height), [&](const cv::Range& rows) {
    thread_local std::vector<std::uint32_t> row;
    row.resize(source.size.width);
    const std::size_t bytes = std::span(row).size_bytes();
    for (int y = rows.start; y < rows.end; ++y) {
      std::memcpy(row.data(), source.plane.row(y), bytes);
      point_op_row(row, y, point_args);
      std::memcpy(target.plane.row(y), row.data(), bytes);
    }
  });
}

}  // namespace blitlens::cpu
