#pragma once

#include <concepts>
#include <optional>
#include <variant>

#include "blitlens/colour.hpp"
#include "blitlens/planes.hpp"

namespace blitlens {

/// An argument type for any picture in one kind of memory. `View` is cv::Mat, cuda::View or
/// opencl::View. It is made implicitly from that view, from whatever converts to it (a GpuMat, a
/// UMat), or from YuvPlanes, and copies no pixel:
///
///     renderer.render(bgr_mat);
///     renderer.render({rgb_gpu_mat, ChannelOrder::rgb}, stream);
///     renderer.render({float_mat, ChannelOrder::rgb, {.transfer = Transfer::linear}});
///
/// An image is CV_8U, CV_16U, CV_16F or CV_32F, with one channel for grey, or three or four. Full
/// scale is 255, 65535, or 1 for floats. A picture from VideoReader has the channel order and the
/// colour tags with which it was read, unless you give others. Any other image has the default
/// order of the call, and is SDR with BT.709's primaries.
template <class View>
class Surface {
 public:
  // NOLINTBEGIN(google-explicit-constructor)
  template <class Image>
    requires std::convertible_to<const Image&, View>
  Surface(const Image& image, std::optional<ChannelOrder> order = {})
      : pixels_(std::in_place_type<View>, image), order_(order) {}
  template <class Image>
    requires std::convertible_to<const Image&, View>
  Surface(const Image& image, std::optional<ChannelOrder> order, const ColourTags& colour)
      : pixels_(std::in_place_type<View>, image), order_(order), colour_(colour) {}
  Surface(const YuvPlanes<View>& planes) : pixels_(planes) {}
  // NOLINTEND(google-explicit-constructor)

  const std::variant<View, YuvPlanes<View>>& pixels() const { return pixels_; }
  std::optional<ChannelOrder> order() const { return order_; }
  /// The tags that were given with an image. Planes have their own.
  const std::optional<ColourTags>& colour() const { return colour_; }

 private:
  std::variant<View, YuvPlanes<View>> pixels_;
  std::optional<ChannelOrder> order_;
  std::optional<ColourTags> colour_;
};

}  // namespace blitlens
