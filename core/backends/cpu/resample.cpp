// A faster filters/kernels/float/resample.h for RGBA8: a vertical pass, then a horizontal pass.
// cv::resize is not enough, because it averages areas only if both axes shrink.
#include <algorithm>
#include <span>
#include <vector>

#include <opencv2/core.hpp>

#include "core/backends/cpu/float_kernels.hpp"
#include "core/backends/cpu/simd/row_kernels.hpp"
#include "core/image/mat.hpp"

namespace blitlens::cpu {
namespace {

void resample_rows(const FloatCall& call, const cv::Mat4b& source, const HostPixels& target,
                   const cv::Range& rows) {
  const kernels::TapLayout layout = call.arguments.taps;
  const auto* of_columns = reinterpret_cast<const kernels::Tap*>(call.table.data());
  const kernels::Tap* of_rows =
      of_columns + (std::ptrdiff_t{target.size.width} * layout.per_column);
  const RowKernels& simd = row_kernels();
  const int source_levels = source.cols * rgba_pixel_bytes;
  const int target_levels = target.size.width * rgba_pixel_bytes;
  std::vector<float> columns(source_levels);
  std::vector<float> result(target_levels);
  for (int y = rows.start; y < rows.end; ++y) {
    std::ranges::fill(columns, 0);
    for (const auto [index, weight] :
         std::span(of_rows + (std::ptrdiff_t{y} * layout.per_row), layout.per_row)) {
      simd.accumulate(source.ptr(index), weight, source_levels, columns.data());
    }
    simd.resample(columns.data(), of_columns, layout.per_column, target.size.width, result.data());
    simd.bytes.round(result.data(), {.bytes = 1, .highest = 255}, target_levels,
                     target.plane.row(y));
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
