#pragma once

#include "blitlens/opencl.hpp"
#include "blitlens/video.hpp"
#include "core/image/frame.hpp"
#include "core/image/mat.hpp"

// Between the installed headers' types and the core's own.

namespace blitlens::api {

inline Size size_of(cv::Size size) {
  return {size.width, size.height};
}

using blitlens::cv_size;

/// Throws unless it is CV_8UC4.
PictureFormat rgba_format(cv::Size size, int type);
PictureFormat yuv_format(cv::Size size, int luma_type, const ColourTags& tags);
ColourTags tags_of(const Colour& colour);

FrameInfo info_of(const Presentation& presentation);
/// Throws for a rotation or an aspect that there cannot be.
Presentation presentation_of(const FrameInfo& info);

/// Kernels read whole pixels of RGBA, and whole samples otherwise. Throws if they cannot.
void check_alignment(std::uintptr_t start, std::size_t pitch, int type);

/// How the core addresses one kind of view. Each has `plane(view)`, which checks its alignment.
template <class View>
struct Addressing;

template <>
struct Addressing<cv::Mat> {
  using Address = HostAddress;
  static Plane<Address> plane(const cv::Mat& mat);
};

template <>
struct Addressing<cuda::View> {
  using Address = CudaAddress;
  static Plane<Address> plane(const cuda::View& view);
};

template <class View>
using PictureIn = Picture<typename Addressing<View>::Address>;

template <class View>
PictureIn<View> picture_of(const View& rgba) {
  return {rgba_format(rgba.size(), rgba.type()), {Addressing<View>::plane(rgba)}};
}

template <class View>
PictureIn<View> picture_of(const YuvPlanes<View>& yuv) {
  return {yuv_format(yuv.size(), yuv.y().type(), yuv.colour()),
          {Addressing<View>::plane(yuv.y()), Addressing<View>::plane(yuv.uv())}};
}

}  // namespace blitlens::api
