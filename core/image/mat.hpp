#pragma once

#include <opencv2/core.hpp>

#include "core/image/view.hpp"

// The same memory as OpenCV sees it. Nothing is copied or kept alive.
namespace blitlens {

inline cv::Size cv_size(Size size) {
  return {size.width, size.height};
}

inline cv::Mat as_mat(const HostRgba& view) {
  return {cv_size(view.size), CV_8UC4, view.plane.start, view.plane.pitch};
}

/// OpenCV's type for a plane, with as many channels as the plane interleaves.
inline int cv_type(const PictureFormat& format, int plane) {
  const int sample_bytes = format.pixel.sample_bytes();
  const int channels = static_cast<int>(format.extent(plane).row_bytes) /
                       format.plane_size(plane).width / sample_bytes;
  return CV_MAKETYPE(sample_bytes == 1 ? CV_8U : CV_16U, channels);
}

inline cv::Mat as_mat(const HostPicture& picture, int plane) {
  const auto [start, pitch] = picture.planes.at(plane);
  return {cv_size(picture.format.plane_size(plane)), cv_type(picture.format, plane), start, pitch};
}

}  // namespace blitlens
