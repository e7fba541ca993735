// Chooses how the CPU runs each float kernel: through OpenCV, vectorised, or pixel by pixel.
#include <algorithm>
#include <array>
#include <limits>

#include <opencv2/imgproc.hpp>

#include "core/backends/cpu/float_kernels.hpp"
#include "core/backends/cpu/separable.hpp"
#include "core/backends/cpu/simd/row_kernels.hpp"
#include "core/backends/cpu/strips.hpp"
#include "core/image/mat.hpp"

namespace blitlens::cpu {
namespace {

cv::Mat mat_in(const kernels::Storage& storage, const HostPixels& pixels) {
  constexpr std::array depths{CV_8U, CV_16U, CV_16F, CV_32F};
  return {cv_size(pixels.size), CV_MAKETYPE(depths.at(storage.sample), storage.channels),
          pixels.plane.start, pixels.plane.pitch};
}

/// Sets each sample of `result` to NaN if its window in `source` holds NaN. cv::medianBlur
/// leaves that to chance.
void spread_nan(const cv::Mat& source, const cv::Mat& square, cv::Mat& result) {
  if (source.depth() != CV_32F) {
    return;
  }
  constexpr double infinity = std::numeric_limits<double>::infinity();
  const cv::Mat is_number = source.reshape(1) <= infinity;
  if (cv::countNonZero(is_number) < static_cast<int>(is_number.total())) {
    cv::Mat is_near_nan;
    cv::dilate(cv::Mat(~is_number).reshape(source.channels()), is_near_nan, square);
    result.reshape(1).setTo(std::numeric_limits<double>::quiet_NaN(), is_near_nan.reshape(1));
  }
}

bool is_integer(const kernels::Storage& storage) {
  return storage.sample == kernels::unorm8 || storage.sample == kernels::unorm16;
}

/// Whether the call only changes the samples' type, as cv::Mat::convertTo does.
bool only_changes_depth(const FloatCall& call) {
  const auto& [source, target] = std::tie(call.arguments.source, call.arguments.target);
  return call.kernel == kernels::per_pixel_kernel && call.arguments.step_count == 0 &&
         source.channels == target.channels && target.is_blue_first == 0 &&
         (source.sample == target.sample || (is_integer(source) && is_integer(target)));
}

void change_depth(const cv::Mat& source, const cv::Mat& target) {
  double scale = 1;
  if (source.depth() != target.depth()) {
    scale = source.depth() == CV_8U ? 257.0 : 1.0 / 257;
  }
  in_strips(source, target,
            [&](const cv::Mat& from, cv::Mat& to) { from.convertTo(to, to.depth(), scale); });
}

/// The averaging kernel for blocks that are one pixel wide.
void average_rows(const kernels::FloatArguments& a, const cv::Mat& source, const cv::Mat& target) {
  constexpr std::array full_scales{255.0, 65535.0, 1.0, 1.0};
  cv::parallel_for_(cv::Range(0, target.rows), [&](const cv::Range& rows) {
    cv::Mat sums;
    for (int row = rows.start; row < rows.end; ++row) {
      const int top = (row * a.blocks.height) - a.blocks.top;
      const cv::Range covered(std::max(top, 0), std::min(top + a.blocks.height, source.rows));
      // Sums of 8-bit samples are exact in floats.
      cv::reduce(source.rowRange(covered), sums, 0, cv::REDUCE_SUM,
                 source.depth() == CV_8U ? CV_32F : CV_64F);
      sums.convertTo(target.row(row), CV_32F,
                     1 / (full_scales.at(a.source.sample) * covered.size()));
    }
  });
}

/// The enlarging kernel. It computes one row of each block, and copies that to the others.
void enlarge_rows(FloatCall call, const Backend::Operands& operands, const cv::Mat& target) {
  const kernels::Blocks blocks = call.arguments.blocks;
  const cv::Mat rows(operands.source.size.height, target.cols, target.type());
  call.arguments.blocks = {blocks.width, 1, blocks.left, 0};
  call.items.height = rows.rows;
  run_items(call, operands, {{rows.data, rows.step}, call.items});
  cv::parallel_for_(cv::Range(0, target.rows), [&](const cv::Range& range) {
    for (int y = range.start; y < range.end; ++y) {
      rows.row((y + blocks.top) / blocks.height).copyTo(target.row(y));
    }
  });
}

/// The deinterlacing kernel for integer samples.
template <class Sample>
void deinterlace_plane(const kernels::FloatArguments& a, const Backend::Operands& operands,
                       const HostPixels& target) {
  const FieldPlanes planes{operands.other.plane, operands.source.plane, operands.next.plane};
  const auto interpolate = row_kernels().of<Sample>().deinterlace;
  const auto write_rows = [&](const cv::Range& rows) {
    for (int y = rows.start; y < rows.end; ++y) {
      auto* out = samples_in<Sample>(target.plane, y);
      if ((y & 1) == a.field.kept_parity) {
        std::copy_n(samples_in<Sample>(planes.current, y), a.width, out);
      } else {
        interpolate(planes, a, y, out);
      }
    }
  };
  constexpr int rows_per_task = 16;
  cv::parallel_for_(cv::Range(0, a.height), write_rows, divide_up(a.height, rows_per_task));
}

/// Whether `rgba_to_yuv` supports a call that writes YUV without alpha.
bool is_plain_rgba_to_yuv(const kernels::FloatArguments& a) {
  const kernels::YuvConversion& c = a.to_yuv;
  return is_integer(a.source) && a.source.channels == 4 && c.has_field_chroma == 0 &&
         std::max(c.across.step, c.down.step) <= 2 && a.written.right - a.written.left == c.width &&
         a.written.bottom - a.written.top == c.height;
}

}  // namespace

void filter_window(const FloatCall& call, const HostPixels& source, const HostPixels& target) {
  const kernels::FloatArguments& a = call.arguments;
  if (call.kernel < kernels::extremum_kernel) {
    blur({reinterpret_cast<const float*>(call.table.data()), call.table.size() / sizeof(float)},
         a.source, source, target);
    return;
  }
  if (call.kernel == kernels::extremum_kernel) {
    dilate_or_erode(a.radius, a.strength < 0, a.source, source, target);
    return;
  }
  const cv::Mat square = cv::Mat::ones((2 * a.radius) + 1, (2 * a.radius) + 1, CV_8U);
  const cv::Mat from = mat_in(a.source, source);
  in_padded_strips(from, mat_in(a.target, target), a.radius, [&](const cv::Mat& strip) {
    thread_local cv::Mat result;
    cv::medianBlur(strip, result, square.rows);
    spread_nan(strip, square, result);
    return result;
  });
}

void Backend::launch(const FloatCall& call, const Operands& operands, const HostPixels& target,
                     Stream& /*stream*/) {
  const kernels::FloatArguments& a = call.arguments;
  const bool is_from_rgba8 = a.source.sample == kernels::unorm8 && a.source.channels == 4;
  const bool has_plain_yuv = a.planes.kind == kernels::yuv_planes && a.planes.has_alpha == 0 &&
                             a.planes.ictcp == kernels::not_ictcp;
  if (call.kernel >= kernels::weighting_kernel) {
    filter_window(call, operands.source, target);
  } else if (only_changes_depth(call)) {
    change_depth(mat_in(a.source, operands.source), mat_in(a.target, target));
  } else if (call.kernel == kernels::averaging_kernel && a.blocks.width == 1) {
    average_rows(a, mat_in(a.source, operands.source), mat_in(a.target, target));
  } else if (call.kernel == kernels::enlarging_kernel) {
    enlarge_rows(call, operands, mat_in(a.target, target));
  } else if (call.kernel == kernels::resampling_kernel && is_from_rgba8) {
    resample_rgba8(call, operands.source, target);
  } else if (call.kernel == kernels::to_planes_kernel && has_plain_yuv && is_plain_rgba_to_yuv(a)) {
    rgba_to_yuv(a, operands.source, *operands.planes);
  } else if (call.kernel == kernels::converting_kernel && has_plain_yuv &&
             a.planes.storage.sample == kernels::unorm16 && a.target.sample == kernels::unorm16 &&
             a.target.channels == 4 && a.step_count == 0) {
    yuv_to_rgba16(*operands.planes, target);
  } else if (call.kernel == kernels::deinterlacing_kernel && a.source.sample == kernels::unorm8) {
    deinterlace_plane<std::uint8_t>(a, operands, target);
  } else if (call.kernel == kernels::deinterlacing_kernel && a.source.sample == kernels::unorm16) {
    deinterlace_plane<std::uint16_t>(a, operands, target);
  } else {
    run_items(call, operands, target);
  }
}

}  // namespace blitlens::cpu
