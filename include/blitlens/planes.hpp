#pragma once

#include <utility>

#include <opencv2/core.hpp>

#include "blitlens/colour.hpp"

namespace blitlens {

namespace detail {
void check_planes(cv::Size y_size, int y_type, cv::Size uv_size, int uv_type);
/// The rectangle of the UV plane, in single samples, within a surface that holds both planes.
cv::Rect chroma_in_surface(cv::Size surface, int type, cv::Size picture, int uv_row);
cv::Rect chroma_of_region(cv::Size picture, cv::Rect region);
}  // namespace detail

/// An NV12 or P010 picture as two views of its memory. `Image` is cv::Mat, cuda::View or
/// opencl::View.
template <class Image>
class YuvPlanes {
 public:
  /// The planes' types are CV_8UC1 and CV_8UC2 for NV12, or CV_16UC1 and CV_16UC2 for P010. `uv` is
  /// half the width and height of `y`, rounded up.
  YuvPlanes(Image y, Image uv, const ColourTags& colour = {})
      : y_(std::move(y)), uv_(std::move(uv)), colour_(colour) {
    detail::check_planes(y_.size(), y_.type(), uv_.size(), uv_.type());
  }

  /// Splits a single-channel surface that holds both planes, with UV starting at row `uv_row`.
  /// Decoders pad the Y plane, so `uv_row` is often more than the picture's height: 1088 for 1080.
  static YuvPlanes split(const Image& surface, cv::Size picture, int uv_row,
                         const ColourTags& colour = {}) {
    const cv::Rect uv = detail::chroma_in_surface(surface.size(), surface.type(), picture, uv_row);
    return {surface(cv::Rect({}, picture)), surface(uv).reshape(2), colour};
  }

  const Image& y() const { return y_; }
  const Image& uv() const { return uv_; }
  const ColourTags& colour() const { return colour_; }
  cv::Size size() const { return y_.size(); }

  /// A view of a region. Four pixels share a chroma sample, so each edge of the region must be at
  /// an even coordinate or at the edge of the picture.
  YuvPlanes operator()(cv::Rect region) const {
    const cv::Rect chroma = detail::chroma_of_region(size(), region);
    return {y_(region), uv_(chroma), colour_};
  }

 private:
  Image y_;
  Image uv_;
  ColourTags colour_;
};

}  // namespace blitlens
