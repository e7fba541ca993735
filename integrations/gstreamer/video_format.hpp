#pragma once

#include <vector>

#include <gst/video/video.h>

#include "blitlens/surface.hpp"

namespace blitlens::gstreamer {

/// Adds a pad template with every format that the library takes. It offers CUDA memory only if the
/// library was built with CUDA.
void add_pad_template(GstElementClass* element, const char* name, GstPadDirection direction);

/// What negotiated caps say about their frames.
class VideoFormat {
 public:
  /// Throws std::invalid_argument unless the caps are fixed raw video.
  explicit VideoFormat(const GstCaps* caps);

  const GstVideoInfo& info() const { return info_; }
  bool is_in_cuda_memory() const { return is_in_cuda_memory_; }
  ChannelOrder order() const;
  /// Whether a pixel has a fourth byte that is not alpha, as in BGRx.
  bool has_unused_byte() const;
  bool is_limited_range_grey() const;

  /// `planes` is one image, or Y and UV, or Y, U and V.
  template <class View>
  Surface<View> surface(const std::vector<View>& planes) const {
    if (planes.size() == 1) {
      return {planes[0], order(), colour_};
    }
    const auto yuv = planes.size() == 2
                         ? YuvPlanes<View>(planes[0], planes[1], colour_)
                         : YuvPlanes<View>::planar(planes[0], planes[1], planes[2], colour_);
    return yuv.with_depth(static_cast<int>(info_.finfo->depth[0]));
  }

 private:
  GstVideoInfo info_{};
  ColourTags colour_;
  bool is_in_cuda_memory_ = false;
};

}  // namespace blitlens::gstreamer
