#pragma once

#include <array>
#include <vector>

#include <opencv2/core.hpp>

#include "core/filters/tone_map.hpp"
#include "core/image/format.hpp"

namespace blitlens::opencv {

struct UMatPicture {
  PictureFormat format;
  std::array<cv::UMat, max_planes> planes;
};

/// Converts planes to RGBA8 with stock cv:: calls. cv::cvtColor would take one call, but supports
/// only 8-bit BT.601 and does not interpolate chroma. cv::transform would take two, but runs on the
/// CPU.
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
  void mix(const cv::UMat& y, const kernels::ChannelMix& channel, cv::UMat& result, int depth);
  /// Tone-maps `light_`, which holds the non-linear HDR signal on entry, into `rgba_`.
  void tone_map(const SharedToneMap& map);
  void weigh(const float* weights, cv::UMat& result);
  void look_up(const cv::UMat& curve, const cv::UMat& arguments, double scale, cv::UMat& result);

  std::array<Chroma, 2> chroma_;
  std::vector<cv::UMat> rgba_{4};
  bool is_opaque_ = false;  // rgba_[3] is all 255
  cv::UMat partial_;

  SharedToneMap tone_map_;  // the map from which `curves_` were uploaded
  std::array<cv::UMat, 4> curves_;
  std::array<cv::UMat, 3> light_;
  cv::UMat column_;
  cv::UMat first_row_;
  cv::UMat work_;
  cv::UMat gain_;
  cv::UMat brightest_;
};

}  // namespace blitlens::opencv
