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

void check_planes(cv::Size y_size, int y_type, cv::Size chroma_size, int chroma_type,
                  int chroma_channels) {
  api::checked_row_bytes(y_size, y_type);
  check_luma_type(y_type);
  const int expected = CV_MAKETYPE(CV_MAT_DEPTH(y_type), chroma_channels);
  if (chroma_size != halved(y_size) || chroma_type != expected) {
    api::reject("a Y plane of {} goes with {} of {}, not {}", api::describe(y_size, y_type),
                chroma_channels == 2 ? "a UV plane" : "U and V planes",
                api::describe(halved(y_size), expected), api::describe(chroma_size, chroma_type));
  }
}

void check_depth(int y_type, int depth) {
  const bool is_8_bit = y_type == CV_8UC1;
  if (is_8_bit ? depth != 8 : depth < 9 || depth > 16) {
    api::reject("planes of {} have {} significant bits, not {}", cv::typeToString(y_type),
                is_8_bit ? "8" : "9 to 16", depth);
  }
}

void check_layout(bool is_planar, bool has_to_be_planar) {
  if (is_planar != has_to_be_planar) {
    api::reject("U and V of this picture are in {}",
                is_planar ? "separate planes: call u() and v()" : "one plane: call uv()");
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
