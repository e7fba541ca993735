// A faster filters/kernels/float/resample.h for RGBA8: a vertical pass, then a horizontal pass.
// cv::resize is not enough, because it averages areas only if both axes shrink.
#include <vector>

#include <opencv2/core.hpp>

#include "core/backends/cpu/float_kernels.hpp"
#include "core/backends/cpu/vectorised.hpp"
#include "core/image/mat.hpp"

namespace blitlens::cpu {
namespace {

BLITLENS_ALSO_FOR_AVX2 void resample_rows(const FloatCall& call, const cv::Mat4b& source,
                                          const HostPixels& target, const cv::Range& rows) {
  const kernels::TapLayout layout = call.arguments.taps;
  const auto* of_columns = reinterpret_cast<const kernels::Tap*>(call.table.data());
  const kernels::Tap* of_rows =
      of_columns + (std::ptrdiff_t{target.size.width} * layout.per_column);
  const auto nth = [](const kernels::Tap* taps, std::ptrdiff_t index, int count) {
    return std::span(taps + (index * count), count);
  };
  std::vector<cv::Vec4f> columns(source.cols);
  const int levels = source.cols * rgba_pixel_bytes;
  for (int y = rows.start; y < rows.end; ++y) {
    std::ranges::fill(columns, cv::Vec4f());
    auto* __restrict sums = reinterpret_cast<float*>(columns.data());
    for (const auto [index, weight] : nth(of_rows, y, layout.per_row)) {
      const std::uint8_t* in = source.ptr(index);
      for (int i = 0; i < levels; ++i) {
        sums[i] += weight * static_cast<float>(in[i]);
      }
    }
    auto* out = reinterpret_cast<cv::Vec4b*>(target.plane.row(y));
    for (int x = 0; x < target.size.width; ++x) {
      cv::Vec4f sum;
      for (const auto [index, weight] : nth(of_columns, x, layout.per_column)) {
        sum += reinterpret_cast<const cv::Vec4f*>(sums)[index] * weight;
      }
      out[x] = sum;
    }
  }
}

}  // namespace

void resample_rgba8(const FloatCall& call, const HostPixels& source, const HostPixels& target) {
  cv::Mat4b from = as_mat(source);
  if (call.arguments.taps.transposes != 0) {
    thread_local cv::Mat4b transposed;
    cv::transpose(from, transposed);
    from = transposed;
  }
  constexpr int rows_per_task = 16;
  cv::parallel_for_(
      cv::Range(0, target.size.height),
      [&](const cv::Range& rows) { resample_rows(call, from, target, rows); },
      divide_up(target.size.height, rows_per_task));
}

}  // namespace blitlens::cpu
