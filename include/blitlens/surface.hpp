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
///
/// An image is CV_8UC1 for grey, CV_8UC3 or CV_8UC4. If no order is given, a picture that came from
/// VideoReader has the order in which it was read, and any other has the default of the call.
template <class View>
class Surface {
 public:
  // NOLINTBEGIN(google-explicit-constructor)
  template <class Image>
    requires std::convertible_to<const Image&, View>
  Surface(const Image& image, std::optional<ChannelOrder> order = {})
      : pixels_(std::in_place_type<View>, image), order_(order) {}
  Surface(const YuvPlanes<View>& planes) : pixels_(planes) {}
  // NOLINTEND(google-explicit-constructor)

  const std::variant<View, YuvPlanes<View>>& pixels() const { return pixels_; }
  std::optional<ChannelOrder> order() const { return order_; }

 private:
  std::variant<View, YuvPlanes<View>> pixels_;
  std::optional<ChannelOrder> order_;
};

}  // namespace blitlens
