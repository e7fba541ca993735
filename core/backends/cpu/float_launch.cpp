// Chooses how the CPU runs each float kernel: through OpenCV, vectorised, or pixel by pixel.
#include <array>
#include <limits>

#include <opencv2/imgproc.hpp>

#include "core/backends/cpu/float_kernels.hpp"
#include "core/backends/cpu/strips.hpp"
#include "core/image/mat.hpp"

namespace blitlens::cpu {
namespace {

cv::Mat mat_in(const kernels::Storage& storage, const HostPixels& pixels) {
  constexpr std::array depths{CV_8U, CV_16U, CV_16F, CV_32F};
  return {cv_size(pixels.size), CV_MAKETYPE(depths.at(storage.sample), storage.channels),
          pixels.plane.start, pixels.plane.pitch};
}

/// Sets each sample of `result` to NaN if its window in `source` holds NaN. OpenCV's rank filters
/// leave that to chance.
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

void blur_samples(const FloatCall& call, const cv::Mat& source, const cv::Mat& target) {
  const std::vector taps(reinterpret_cast<const float*>(call.table.data()),
                         reinterpret_cast<const float*>(call.table.data() + call.table.size()));
  const double step = 1 << call.arguments.target.shift;
  const auto blur = [&](const cv::Mat& from, cv::Mat& to) {
    // Floats, because for 8-bit results OpenCV would round the weights.
    thread_local cv::Mat blurred;
    cv::sepFilter2D(from, blurred, CV_32F, taps, taps, {-1, -1}, 0, cv::BORDER_REFLECT_101);
    if (step == 1) {
      blurred.convertTo(to, to.depth());
    } else {
      cv::Mat codes;
      blurred.convertTo(codes, to.depth(), 1 / step);
      codes.convertTo(to, to.depth(), step);
    }
  };
  in_strips(source, target, blur, std::max(16, 8 * call.arguments.radius));
}

/// Whether the call only changes the samples' type, as cv::Mat::convertTo does.
bool only_changes_depth(const FloatCall& call) {
  const auto& [source, target] = std::tie(call.arguments.source, call.arguments.target);
  const auto is_integer = [](const kernels::Storage& storage) {
    return storage.sample == kernels::unorm8 || storage.sample == kernels::unorm16;
  };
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

bool writes_whole_planes(const kernels::FloatArguments& a) {
  return a.written.right - a.written.left == a.to_yuv.width &&
         a.written.bottom - a.written.top == a.to_yuv.height;
}

}  // namespace

void filter_window(const FloatCall& call, const HostPixels& source, const HostPixels& target) {
  const kernels::FloatArguments& a = call.arguments;
  const cv::Mat from = mat_in(a.source, source);
  const cv::Mat to = mat_in(a.target, target);
  if (call.kernel < kernels::extremum_kernel) {
    blur_samples(call, from, to);
    return;
  }
  const cv::Mat square = cv::Mat::ones((2 * a.radius) + 1, (2 * a.radius) + 1, CV_8U);
  in_padded_strips(from, to, a.radius, [&](const cv::Mat& strip) {
    thread_local cv::Mat result;
    if (call.kernel == kernels::extremum_kernel) {
      cv::morphologyEx(strip, result, a.strength < 0 ? cv::MORPH_ERODE : cv::MORPH_DILATE, square,
                       {-1, -1}, 1, cv::BORDER_REPLICATE | cv::BORDER_ISOLATED);
    } else {
      cv::medianBlur(strip, result, square.rows);
    }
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
  } else if (call.kernel == kernels::to_planes_kernel && is_from_rgba8 && has_plain_yuv &&
             a.to_yuv.has_field_chroma == 0 && a.to_yuv.across.step <= 2 &&
             writes_whole_planes(a)) {
    rgba8_to_yuv(a.to_yuv, operands.source, *operands.planes);
  } else if (call.kernel == kernels::converting_kernel && has_plain_yuv &&
             a.planes.storage.sample == kernels::unorm16 && a.target.sample == kernels::unorm16 &&
             a.target.channels == 4 && a.step_count == 0) {
    yuv_to_rgba16(*operands.planes, target);
  } else {
    run_items(call, operands, target);
  }
}

}  // namespace blitlens::cpu
