#pragma once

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

ColourTags tags_of(const Colour& colour);

/// Converts a frame rate to a ratio. The rate must be from 0.001 to 10000.
Ratio checked_rate(double frames_per_second);

FrameInfo info_of(const Presentation& presentation);
Presentation presentation_of(const FrameInfo& info);

// `four_channels` is the order of a CV_8UC4 image for which neither the caller nor VideoReader has
// given one. Three channels are BGR unless the caller says otherwise.
HostPicture picture_of(const Surface<cv::Mat>& surface, ChannelOrder four_channels);
/// The surface has to be on the current CUDA device.
CudaPicture picture_of(const Surface<cuda::View>& surface, ChannelOrder four_channels);
/// The surface has to be in the queue's context.
OpenClPicture picture_of(const Surface<opencl::View>& surface, ChannelOrder four_channels,
                         cl_command_queue queue);

/// Kernels read four-channel pixels as whole words, and 16-bit samples whole. Throws if the
/// picture's start or pitch does not allow that, and otherwise returns it.
const AnyPicture& checked_alignment(const AnyPicture& picture);

// These mark VideoReader's pictures as RGBA, and test for the mark. Every view of the same memory
// carries the mark.
void mark_as_rgba(const cv::Mat& picture);
Owner marked_as_rgba(Owner owner);
bool is_marked_as_rgba(const Owner& owner);

}  // namespace blitlens::api
