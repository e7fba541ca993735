// The CPU version of filters/kernels/resample.h: a vertical pass, then a horizontal pass.
// cv::resize is not enough, because it averages areas only if both axes shrink.
#include <vector>

#include <opencv2/core.hpp>

#include "core/backends/cpu/backend.hpp"
#include "core/backends/cpu/vectorised.hpp"
#include "core/image/mat.hpp"

namespace blitlens::cpu {
namespace {

BLITLENS_ALSO_FOR_AVX2 void resample_rows(const Resampling& resampling, const cv::Mat4b& source,
                                          const HostRgba& target, const cv::Range& rows) {
  std::vector<cv::Vec4f> columns(source.cols);
  const int levels = source.cols * rgba_pixel_bytes;
  for (int y = rows.start; y < rows.end; ++y) {
    std::ranges::fill(columns, cv::Vec4f());
    auto* __restrict sums = reinterpret_cast<float*>(columns.data());
    for (const auto [index, weight] : resampling.taps_of_row(y)) {
      const std::uint8_t* in = source.ptr(index);
      for (int i = 0; i < levels; ++i) {
        sums[i] += weight * static_cast<float>(in[i]);
      }
    }
    auto* out = reinterpret_cast<cv::Vec4b*>(target.plane.row(y));
    for (int x = 0; x < target.size.width; ++x) {
      cv::Vec4f sum;
      for (const auto [index, weight] : resampling.taps_of_column(x)) {
        sum += reinterpret_cast<const cv::Vec4f*>(sums)[index] * weight;
      }
      out[x] = sum;
    }
  }
}

}  // namespace

void Backend::resample(const Resampling& resampling, const HostRgba& source, const HostRgba& target,
                       Stream& /*stream*/) {
  cv::Mat4b from = as_mat(source);
  if (resampling.layout().transposes != 0) {
    thread_local cv::Mat4b transposed;
    cv::transpose(from, transposed);
    from = transposed;
  }
  constexpr int rows_per_task = 16;
  cv::parallel_for_(
      cv::Range(0, target.size.height),
      [&](const cv::Range& rows) { resample_rows(resampling, from, target, rows); },
      divide_up(target.size.height, rows_per_task));
}

}  // namespace blitlens::cpu
