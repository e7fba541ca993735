#include "blitlens/planes.hpp"

#include "core/api/misuse.hpp"

namespace blitlens::detail {
namespace {

cv::Size halved(cv::Size size) {
  return {size.width - (size.width / 2), size.height - (size.height / 2)};
}

void check_luma_type(int type) {
  if (type != CV_8UC1 && type != CV_16UC1) {
    api::reject("a YUV surface is CV_8UC1 for NV12 or CV_16UC1 for P010, and this is {}{}",
                cv::typeToString(type), api::nv12_hint(type));
  }
}

}  // namespace

void check_planes(cv::Size y_size, int y_type, cv::Size uv_size, int uv_type) {
  api::checked_row_bytes(y_size, y_type);
  check_luma_type(y_type);
  const int pairs = CV_MAKETYPE(CV_MAT_DEPTH(y_type), 2);
  if (uv_size != halved(y_size) || uv_type != pairs) {
    api::reject("a Y plane of {} goes with a UV plane of {}, not {}", api::describe(y_size, y_type),
                api::describe(halved(y_size), pairs), api::describe(uv_size, uv_type));
  }
}

cv::Rect chroma_in_surface(cv::Size surface, int type, cv::Size picture, int uv_row) {
  check_luma_type(type);
  api::check_region({{}, picture}, surface);
  if (uv_row < picture.height) {
    api::reject("a UV plane at row {} would overlap {} rows of Y", uv_row, picture.height);
  }
  const cv::Size pairs = halved(picture);
  if (pairs.width > surface.width / 2 || pairs.height > surface.height - uv_row) {
    api::reject("a surface of {}x{} has no room from row {} for {} rows of {} U and V samples",
                surface.width, surface.height, uv_row, pairs.height, 2 * pairs.width);
  }
  return {0, uv_row, 2 * pairs.width, pairs.height};
}

cv::Rect chroma_of_region(cv::Size picture, cv::Rect region) {
  api::check_region(region, picture);
  const auto splits_a_pair = [](int edge, int last) { return edge % 2 != 0 && edge != last; };
  if (splits_a_pair(region.x, 0) || splits_a_pair(region.br().x, picture.width) ||
      splits_a_pair(region.y, 0) || splits_a_pair(region.br().y, picture.height)) {
    api::reject("a region of {}x{} at {},{} cuts through chroma samples: its edges have to be even",
                region.width, region.height, region.x, region.y);
  }
  return {region.tl() / 2, halved(region.size())};
}

}  // namespace blitlens::detail
