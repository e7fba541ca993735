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

/// With as many channels as the plane interleaves.
inline cv::Mat as_mat(const HostPicture& picture, int plane) {
  const int sample_bytes = picture.format.pixel.sample_bytes();
  const Size size = picture.format.plane_size(plane);
  const int channels =
      static_cast<int>(picture.format.extent(plane).row_bytes) / size.width / sample_bytes;
  const auto [start, pitch] = picture.planes.at(plane);
  return {cv_size(size), CV_MAKETYPE(sample_bytes == 1 ? CV_8U : CV_16U, channels), start, pitch};
}

}  // namespace blitlens
