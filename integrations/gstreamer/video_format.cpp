#include "integrations/gstreamer/video_format.hpp"

#include <stdexcept>
#include <string>

#include <fmt/format.h>

namespace blitlens::gstreamer {
namespace {

constexpr auto cuda_feature = "memory:CUDAMemory";
constexpr auto colour_formats =
    "NV12, I420, YV12, P010_10LE, P012_LE, P016_LE, I420_10LE, I420_12LE, "
    "RGBA, BGRA, RGBx, BGRx, RGB, BGR, RGBA64_LE, BGRA64_LE";

Matrix matrix_of(GstVideoColorMatrix matrix) {
  switch (matrix) {
    case GST_VIDEO_COLOR_MATRIX_BT601:
      return Matrix::bt601;
    case GST_VIDEO_COLOR_MATRIX_BT2020:
      return Matrix::bt2020;
    case GST_VIDEO_COLOR_MATRIX_SMPTE240M:
      return Matrix::smpte240m;
    case GST_VIDEO_COLOR_MATRIX_FCC:
      return Matrix::fcc;
    default:
      return Matrix::bt709;
  }
}

Transfer transfer_of(GstVideoTransferFunction transfer) {
  switch (transfer) {
    case GST_VIDEO_TRANSFER_SMPTE2084:
      return Transfer::pq;
    case GST_VIDEO_TRANSFER_ARIB_STD_B67:
      return Transfer::hlg;
    case GST_VIDEO_TRANSFER_GAMMA10:
      return Transfer::linear;
    default:
      return Transfer::sdr;
  }
}

Primaries primaries_of(GstVideoColorPrimaries primaries) {
  switch (primaries) {
    case GST_VIDEO_COLOR_PRIMARIES_BT470BG:
    case GST_VIDEO_COLOR_PRIMARIES_SMPTE170M:
    case GST_VIDEO_COLOR_PRIMARIES_SMPTE240M:
      return Primaries::bt601;
    case GST_VIDEO_COLOR_PRIMARIES_BT709:
      return Primaries::bt709;
    case GST_VIDEO_COLOR_PRIMARIES_BT2020:
      return Primaries::bt2020;
    case GST_VIDEO_COLOR_PRIMARIES_SMPTERP431:
    case GST_VIDEO_COLOR_PRIMARIES_SMPTEEG432:
      return Primaries::p3;
    default:
      return Primaries::unknown;
  }
}

/// In caps without a colorimetry, GstVideoInfo replaces even a stated siting with its default.
Siting siting_of(const GstCaps* caps, const GstVideoInfo& info) {
  const char* stated = gst_structure_get_string(gst_caps_get_structure(caps, 0), "chroma-site");
  const GstVideoChromaSite site =
      stated != nullptr ? gst_video_chroma_site_from_string(stated) : info.chroma_site;
  const bool is_left =
      site == GST_VIDEO_CHROMA_SITE_UNKNOWN || (site & GST_VIDEO_CHROMA_SITE_H_COSITED) != 0;
  if ((site & GST_VIDEO_CHROMA_SITE_V_COSITED) != 0) {
    return is_left ? Siting::top_left : Siting::top;
  }
  return is_left ? Siting::left : Siting::centre;
}

/// The content's light level, or else the mastering display's.
int peak_nits_of(const GstCaps* caps) {
  GstVideoContentLightLevel content{};
  GstVideoMasteringDisplayInfo display{};
  gst_video_content_light_level_from_caps(&content, caps);
  gst_video_mastering_display_info_from_caps(&display, caps);
  for (const unsigned nits : {unsigned{content.max_content_light_level},
                              display.max_display_mastering_luminance / 10000}) {
    if (nits >= 100 && nits <= 10000) {  // other values are unset, or in the wrong unit
      return static_cast<int>(nits);
    }
  }
  return ColourTags().peak_nits;
}

}  // namespace

void add_pad_template(GstElementClass* element, const char* name, GstPadDirection direction) {
  constexpr auto sizes = "width=" GST_VIDEO_SIZE_RANGE ", height=" GST_VIDEO_SIZE_RANGE
                         ", framerate=" GST_VIDEO_FPS_RANGE;
  std::string text;
#ifdef BLITLENS_HAS_CUDA
  // CUDA memory comes first, so that it is preferred. GStreamer's allocator has no grey formats.
  text = fmt::format("video/x-raw({}), format={{{}}}, {}; ", cuda_feature, colour_formats, sizes);
#endif
  text += fmt::format("video/x-raw, format={{{}, GRAY8, GRAY16_LE}}, {}", colour_formats, sizes);
  GstCaps* caps = gst_caps_from_string(text.c_str());
  GST_MINI_OBJECT_FLAG_SET(caps, GST_MINI_OBJECT_FLAG_MAY_BE_LEAKED);
  gst_element_class_add_pad_template(element,
                                     gst_pad_template_new(name, direction, GST_PAD_ALWAYS, caps));
  gst_caps_unref(caps);
}

VideoFormat::VideoFormat(const GstCaps* caps)
    : is_in_cuda_memory_(gst_caps_features_contains(gst_caps_get_features(caps, 0), cuda_feature) ==
                         TRUE) {
  if (gst_video_info_from_caps(&info_, caps) == FALSE) {
    throw std::invalid_argument("the caps do not describe raw video");
  }
  // Where the caps are silent, `info_` has the defaults that GStreamer's own elements assume.
  const GstVideoColorimetry& tags = info_.colorimetry;
  colour_ = {.matrix = matrix_of(tags.matrix),
             .range = tags.range == GST_VIDEO_COLOR_RANGE_0_255 ? Range::full : Range::limited,
             .siting = siting_of(caps, info_),
             .transfer = transfer_of(tags.transfer),
             .primaries = primaries_of(tags.primaries),
             .peak_nits = peak_nits_of(caps)};
}

ChannelOrder VideoFormat::order() const {
  return info_.finfo->poffset[GST_VIDEO_COMP_R] == 0 ? ChannelOrder::rgb : ChannelOrder::bgr;
}

bool VideoFormat::has_unused_byte() const {
  const GstVideoFormat format = info_.finfo->format;
  return format == GST_VIDEO_FORMAT_RGBx || format == GST_VIDEO_FORMAT_BGRx;
}

bool VideoFormat::is_limited_range_grey() const {
  // As in files, deeper grey is taken for measurements, whatever its tags say.
  return info_.finfo->format == GST_VIDEO_FORMAT_GRAY8 &&
         info_.colorimetry.range == GST_VIDEO_COLOR_RANGE_16_235;
}

}  // namespace blitlens::gstreamer
