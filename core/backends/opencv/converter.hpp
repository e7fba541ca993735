#pragma once

#include <array>
#include <vector>

#include <opencv2/core.hpp>

#include "core/filters/kernels/parameters.h"
#include "core/image/format.hpp"

namespace blitlens::opencv {

struct UMatPicture {
  PictureFormat format;
  std::array<cv::UMat, max_planes> planes;

  const cv::UMat& plane_view(int plane) const { return planes.at(plane); }
};

/// Converts 8-bit planes to RGBA8 with stock cv:: calls. cv::cvtColor would take one call, but
/// supports only 8-bit BT.601 and does not interpolate chroma. cv::transform would take two, but
/// runs on the CPU.
class Converter {
 public:
  void convert(const UMatPicture& source, const cv::UMat& target);

 private:
  /// The intermediate images of one chroma component, from its stored form to one float per pixel.
  struct Chroma {
    cv::UMat stored;
    cv::UMat bordered;
    cv::UMat floats;
    cv::UMat full;
  };

  void upsample_chroma(const UMatPicture& source, const kernels::Conversion& conversion);
  void mix(const cv::UMat& y, const kernels::ChannelMix& channel, cv::UMat& result);

  std::array<Chroma, 2> chroma_;
  std::vector<cv::UMat> rgba_{4};
  bool is_opaque_ = false;  // rgba_[3] is all 255
  cv::UMat partial_;
};

}  // namespace blitlens::opencv
