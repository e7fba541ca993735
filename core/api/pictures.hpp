#pragma once

#include "blitlens/display.hpp"
#include "blitlens/opencl.hpp"
#include "blitlens/video.hpp"
#include "core/image/frame.hpp"
#include "core/image/mat.hpp"

// Conversions between the public API's types and the core's internal types. Each throws
// std::invalid_argument for a value that the core does not support.
namespace blitlens::api {

inline Size size_of(cv::Size size) {
  return {size.width, size.height};
}

/// The types that `pixel_format_of` accepts, for messages.
inline constexpr std::string_view image_types =
    "CV_8U, CV_16U, CV_16F or CV_32F with 1, 3 or 4 channels";
/// The format of an OpenCV type. Empty if the library does not take that type.
std::optional<PixelFormat> pixel_format_of(int type, ChannelOrder order = ChannelOrder::rgb);
/// The format of a texture with OpenCV's `depth`. Empty unless it has one or four channels.
std::optional<PictureFormat> texture_format(int depth, int channels, cv::Size size);

ColourTags tags_of(const Colour& colour);

/// Converts a frame rate to a ratio. The rate must be from 0.001 to 10000.
Ratio checked_rate(double frames_per_second);

/// Returns the settings, or throws if they cannot be applied.
DisplaySettings checked_display(const DisplaySettings& settings);

FrameInfo info_of(const Presentation& presentation);
Presentation presentation_of(const FrameInfo& info);

/// A frame's picture, with the channel order and the colour tags that it has as a frame.
template <class View>
Surface<View> surface_of(const VideoFrame<View>& frame) {
  const bool has_alpha = CV_MAT_CN(frame.picture.type()) == 4;
  const ChannelOrder order = has_alpha ? ChannelOrder::rgb : ChannelOrder::bgr;
  const std::optional<ColourTags>& colour = frame.info.colour;
  return colour ? Surface<View>(frame.picture, order, *colour)
                : Surface<View>(frame.picture, order);
}

// `four_channels` is the order of a four-channel image for which neither the caller nor VideoReader
// has given one. Three channels are BGR unless the caller says otherwise.
HostPicture picture_of(const Surface<cv::Mat>& surface, ChannelOrder four_channels);
/// The surface has to be on the current CUDA device.
CudaPicture picture_of(const Surface<cuda::View>& surface, ChannelOrder four_channels);
/// The surface has to be in the queue's context.
OpenClPicture picture_of(const Surface<opencl::View>& surface, ChannelOrder four_channels,
                         cl_command_queue queue);

/// Kernels load whole samples, and most four-channel pixels whole. Throws if the picture's start or
/// pitch is not aligned for that, and otherwise returns the picture.
AnyPicture checked_alignment(const AnyPicture& picture);

}  // namespace blitlens::api
