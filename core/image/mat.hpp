#pragma once

#include <opencv2/core.hpp>

#include "core/image/view.hpp"

// The same memory as OpenCV sees it. Nothing is copied or kept alive.
namespace blitlens {

inline cv::Size cv_size(Size size) {
  return {size.width, size.height};
}

/// For RGBA8 pixels.
inline cv::Mat as_mat(const HostPixels& view) {
  return {cv_size(view.size), CV_8UC4, view.plane.start, view.plane.pitch};
}

inline int cv_depth(const PixelFormat& pixel) {
  if (pixel.is_float) {
    return pixel.depth == 16 ? CV_16F : CV_32F;
  }
  return pixel.sample_bytes() == 1 ? CV_8U : CV_16U;
}

/// OpenCV's type for a plane, with as many channels as the plane interleaves.
inline int cv_type(const PictureFormat& format, int plane = 0) {
  const int channels = static_cast<int>(format.extent(plane).row_bytes) /
                       format.plane_size(plane).width / format.pixel.sample_bytes();
  return CV_MAKETYPE(cv_depth(format.pixel), channels);
}

/// A Mat that holds packed or grey pixels of this format, as a picture.
inline HostPicture as_picture(const cv::Mat& pixels, const PictureFormat& format) {
  return {format, {{{pixels.data, pixels.step}}}};
}

inline cv::Mat as_mat(const HostPicture& picture, int plane) {
  const auto [start, pitch] = picture.planes.at(plane);
  return {cv_size(picture.format.plane_size(plane)), cv_type(picture.format, plane), start, pitch};
}

}  // namespace blitlens
