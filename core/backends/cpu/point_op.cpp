#include "core/backends/cpu/point_op.hpp"

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <vector>

#include <opencv2/core/utility.hpp>

#include "core/backends/cpu/prelude.hpp"
#include "core/backends/cpu/vectorised.hpp"

namespace blitlens::cpu {
namespace {

using kernels::saturation_bits;
using std::max;
using std::min;

#include "core/filters/kernels/saturation.h"

int channel_of(std::uint32_t pixel, int channel) {
  return static_cast<int>((pixel >> (8 * channel)) & 255U);
}

/// Returns the pixel with each of R, G and B replaced by `level_of(channel)`. Alpha is kept.
std::uint32_t with_levels(std::uint32_t pixel, const auto& level_of) {
  const int colour = level_of(0) | (level_of(1) << 8) | (level_of(2) << 16);
  return (pixel & 0xff000000U) | static_cast<std::uint32_t>(colour);
}

BLITLENS_ALSO_FOR_AVX2 void saturate_row(std::span<std::uint32_t> row, int saturation) {
  for (std::uint32_t& pixel : row) {
    const int luma = luma_of(channel_of(pixel, 0), channel_of(pixel, 1), channel_of(pixel, 2));
    pixel = with_levels(pixel,
                        [&](int c) { return saturated(channel_of(pixel, c), luma, saturation); });
  }
}

BLITLENS_ALSO_FOR_AVX2 void subtract_row(std::span<std::uint32_t> row, std::uint32_t* history,
                                         bool history_valid) {
  for (std::uint32_t& pixel : row) {
    const std::uint32_t before = history_valid ? *history : pixel;
    *history++ = pixel;
    pixel = with_levels(
        pixel, [&](int c) { return std::abs(channel_of(pixel, c) - channel_of(before, c)); });
  }
}

}  // namespace

void point_op_row(std::span<std::uint32_t> row, int y, const PointOpArgs<HostPixels>& point_args) {
  for (const kernels::ColourStep& step : point_args.filters.steps()) {
    if (step.mixing == kernels::saturating || step.mixing == kernels::greying) {
      saturate_row(row, step.saturation);
    } else if (step.mixing == kernels::subtracting) {
      subtract_row(row, reinterpret_cast<std::uint32_t*>(point_args.history.plane.row(y)),
                   point_args.history_valid);
    }
    if (!ops::has_identity_table(step)) {
      for (std::uint32_t& pixel : row) {
        pixel = with_levels(pixel, [&](int c) { return step.table[channel_of(pixel, c)]; });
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
