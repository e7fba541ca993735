#include "core/backends/cpu/packed.hpp"

#include <cstring>
#include <vector>

#include <opencv2/imgproc.hpp>

#include "core/backends/cpu/backend.hpp"
#include "core/backends/cpu/point_op.hpp"
#include "core/image/mat.hpp"

namespace blitlens::cpu {
namespace {

int code_from_rgba(const PixelFormat& pixel) {
  if (pixel.layout == Layout::grey) {
    return cv::COLOR_RGBA2GRAY;
  }
  if (pixel.has_alpha()) {
    return cv::COLOR_RGBA2BGRA;
  }
  return pixel.is_blue_first() ? cv::COLOR_RGBA2BGR : cv::COLOR_RGBA2RGB;
}

}  // namespace

int code_to_rgba(const PixelFormat& packed) {
  if (packed.has_alpha()) {
    return cv::COLOR_BGRA2RGBA;
  }
  return packed.is_blue_first() ? cv::COLOR_BGR2RGBA : cv::COLOR_RGB2RGBA;
}

void from_packed(const HostPicture& source, const HostPixels& target,
                 const PointOpArgs<HostPixels>& point_args) {
  const cv::Mat packed = as_mat(source, 0);
  const int code = code_to_rgba(source.format.pixel);
  if (point_args.filters.steps().empty()) {
    cv::cvtColor(packed, as_mat(target), code);
    return;
  }
  // Each row is filtered in a temporary buffer, because the target may be slow to read.
  cv::parallel_for_(cv::Range(0, packed.rows), [&](const cv::Range& rows) {
    std::vector<std::uint32_t> row(packed.cols);
    for (int y = rows.start; y < rows.end; ++y) {
      cv::cvtColor(packed.row(y), cv::Mat(1, packed.cols, CV_8UC4, row.data()), code);
      point_op_row(row, y, point_args);
      std::memcpy(target.plane.row(y), row.data(), std::span(row).size_bytes());
    }
  });
}

void Backend::to_packed(const HostPixels& source, const HostPicture& target, Stream& /*stream*/) {
  cv::cvtColor(as_mat(source), as_mat(target, 0), code_from_rgba(target.format.pixel));
}

}  // namespace blitlens::cpu
