#pragma once

#include <optional>
#include <utility>

#include <opencv2/core.hpp>

#include "blitlens/colour.hpp"

namespace blitlens {

namespace detail {
/// `chroma_channels` is 2 for a plane of U and V pairs, and 1 for a plane of either.
void check_planes(cv::Size y_size, int y_type, cv::Size chroma_size, int chroma_type,
                  int chroma_channels);
void check_depth(int y_type, int depth);
void check_layout(bool is_planar, bool has_to_be_planar);
/// The rectangle of the UV plane, in single samples, within a surface that holds both planes.
cv::Rect chroma_in_surface(cv::Size surface, int type, cv::Size picture, int uv_row);
cv::Rect chroma_of_region(cv::Size picture, cv::Rect region);
}  // namespace detail

/// A YUV 4:2:0 picture as views of its memory: two for NV12 and P010, or three for I420. `Image` is
/// cv::Mat, cuda::View or opencl::View.
template <class Image>
class YuvPlanes {
 public:
  /// The planes' types are CV_8UC1 and CV_8UC2 for NV12, or CV_16UC1 and CV_16UC2 for P010. `uv` is
  /// half the width and height of `y`, rounded up.
  YuvPlanes(Image y, Image uv, const ColourTags& colour = {})
      : YuvPlanes(std::move(y), std::move(uv), std::nullopt, colour) {}

  /// Three planes of CV_8UC1 for I420 or YV12, or of CV_16UC1 for FFmpeg's yuv420p10. `u` and `v`
  /// are half the width and height of `y`, rounded up.
  static YuvPlanes planar(Image y, Image u, Image v, const ColourTags& colour = {}) {
    return {std::move(y), std::move(u), std::move(v), colour};
  }

  /// Splits a single-channel surface that holds both planes, with UV starting at row `uv_row`.
  /// Decoders pad the Y plane, so `uv_row` is often more than the picture's height: 1088 for 1080.
  static YuvPlanes split(const Image& surface, cv::Size picture, int uv_row,
                         const ColourTags& colour = {}) {
    const cv::Rect uv = detail::chroma_in_surface(surface.size(), surface.type(), picture, uv_row);
    return {surface(cv::Rect({}, picture)), surface(uv).reshape(2), colour};
  }

  /// The same 16-bit planes with 9 to 16 significant bits, such as 12 for P012 or yuv420p12. They
  /// are the high bits of two planes, and the low bits of three.
  YuvPlanes with_depth(int depth) const {
    detail::check_depth(y_.type(), depth);
    YuvPlanes planes = *this;
    planes.depth_ = depth;
    return planes;
  }

  /// Whether U and V are separate planes. `uv` throws if they are, and `u` and `v` if they are not.
  bool is_planar() const { return v_.has_value(); }
  const Image& y() const { return y_; }
  const Image& uv() const {
    detail::check_layout(is_planar(), false);
    return chroma_;
  }
  const Image& u() const {
    detail::check_layout(is_planar(), true);
    return chroma_;
  }
  const Image& v() const { return v_ ? *v_ : u(); }
  const ColourTags& colour() const { return colour_; }
  cv::Size size() const { return y_.size(); }
  /// The significant bits of a sample: 8, or 10 for 16-bit planes unless `with_depth` has set it.
  int depth() const { return depth_; }

  /// A view of a region. Four pixels share a chroma sample, so each edge of the region must be at
  /// an even coordinate or at the edge of the picture.
  YuvPlanes operator()(cv::Rect region) const {
    const cv::Rect chroma = detail::chroma_of_region(size(), region);
    const std::optional<Image> v = v_ ? std::optional<Image>((*v_)(chroma)) : std::nullopt;
    return YuvPlanes(y_(region), chroma_(chroma), v, colour_).with_depth(depth_);
  }

 private:
  YuvPlanes(Image y, Image chroma, std::optional<Image> v, const ColourTags& colour)
      : y_(std::move(y)),
        chroma_(std::move(chroma)),
        v_(std::move(v)),
        colour_(colour),
        depth_(y_.type() == CV_8UC1 ? 8 : 10) {
    detail::check_planes(y_.size(), y_.type(), chroma_.size(), chroma_.type(), v_ ? 1 : 2);
    if (v_) {
      detail::check_planes(y_.size(), y_.type(), v_->size(), v_->type(), 1);
    }
  }

  Image y_;
  Image chroma_;  // UV, or U if there is a V plane
  std::optional<Image> v_;
  ColourTags colour_;
  int depth_;
};

}  // namespace blitlens
