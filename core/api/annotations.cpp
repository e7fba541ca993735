#include "core/api/annotations.hpp"

#include "core/api/misuse.hpp"
#include "core/api/pictures.hpp"

namespace blitlens::api {
namespace {

template <class View>
Frame mask_frame_of(const View& mask) {
  if (CV_MAT_CN(mask.type()) != 1 || !pixel_format_of(mask.type())) {
    reject("a mask is CV_8UC1, CV_16UC1, CV_16FC1, CV_32FC1 or, on the host, CV_32SC1, not {}",
           describe(mask.size(), mask.type()));
  }
  Frame frame{checked_alignment(picture_of(Surface<View>(mask), ChannelOrder::rgb))};
  frame.format().colour = {.range = Range::full};
  return frame;
}

MaskKind default_mask_kind(int type) {
  return type == CV_16FC1 || type == CV_32FC1 ? MaskKind::soft : MaskKind::labels;
}

}  // namespace

FrameAnnotations annotations_of(const Annotations& annotations) {
  FrameAnnotations result{.boxes = annotations.boxes,
                          .points = annotations.points,
                          .mask_labels = annotations.mask_labels};
  if (const auto* on_device = std::get_if<cuda::View>(&annotations.mask)) {
    result.mask = mask_frame_of(*on_device);
    result.mask_kind = annotations.mask_kind.value_or(default_mask_kind(on_device->type()));
  } else if (const auto* on_host = std::get_if<cv::Mat>(&annotations.mask);
             on_host != nullptr && !on_host->empty()) {
    if (on_host->type() == CV_32SC1) {
      // Floats hold every label up to 2^24.
      const auto floats = std::make_shared<cv::Mat>();
      on_host->convertTo(*floats, CV_32F);
      result.mask = mask_frame_of(*floats);
      result.mask->owner = floats;
    } else {
      result.mask = mask_frame_of(*on_host);
    }
    result.mask_kind = annotations.mask_kind.value_or(default_mask_kind(on_host->type()));
  }
  return result;
}

}  // namespace blitlens::api
