#pragma once

#include <array>
#include <cstddef>
#include <optional>

#include <opencv2/core.hpp>

#include "blitlens/cuda.hpp"
#include "blitlens/element_type.hpp"

namespace blitlens {

/// The bytes in one element.
std::size_t element_size(ElementType type);

/// The OpenCV depth of the image that holds this type's values:
///
///   CV_8U    uint8, and boolean as 0 and 1
///   CV_16U   uint16
///   CV_16F   float16
///   CV_32F   every other type
///
/// Values are not rescaled, so a label of -100 or 70000 is that number in the image.
int image_depth(ElementType type);

/// Describes a strided image in host or CUDA memory, such as a NumPy array or a torch tensor. It
/// owns nothing. Element (y, x, c) lies at
///
///     data + y * row_stride + x * column_stride + c * channel_stride
///
/// Strides are in bytes, and may be negative or zero.
struct Tensor {
  // These describe an image with its channels in their stored order.
  static Tensor of(const cv::Mat& image);
  static Tensor of(const cuda::View& image);

  cv::Size size() const { return {width, height}; }
  /// The OpenCV type of the image that holds this tensor's values; see `image_depth`.
  int image_type() const { return CV_MAKETYPE(image_depth(type), channels); }
  /// Whether the tensor is already an image of `image_type()`, with `row_stride` as its pitch, and
  /// is aligned well enough for every function of this library. It then needs no copy.
  bool is_image() const;

  // These describe the same memory, and move no pixel.
  /// `degrees` is clockwise, and a multiple of 90.
  Tensor rotated(int degrees) const;
  /// Left to right.
  Tensor mirrored() const;

  void* data = nullptr;
  ElementType type = ElementType::uint8;
  int height = 0;
  int width = 0;
  int channels = 1;
  std::ptrdiff_t row_stride = 0;
  std::ptrdiff_t column_stride = 0;
  std::ptrdiff_t channel_stride = 0;
  std::optional<int> cuda_device;  ///< the device's ordinal; empty for host memory
};

struct TensorConversion {
  /// A value of `channels` that turns RGB into BGR, or RGBA into BGRA, and back.
  static constexpr std::array<int, 4> swapped_red_and_blue{2, 1, 0, 3};
  /// An entry of `channels` that sets the target's channel to `fill`.
  static constexpr int filled = -1;

  /// For each of the target's channels, the source's channel that it takes. Entries beyond the
  /// target's number of channels are ignored.
  std::array<int, 4> channels{0, 1, 2, 3};
  float fill = 0;   ///< not scaled
  float scale = 1;  ///< multiplies every value; 255 turns booleans into a black and white image
};

/// Copies between two tensors of the same height and width. The target has 1 to 4 channels. Both
/// are on the host, or both on the current CUDA device, and they must not overlap. On the device
/// this queues one kernel or copy on `stream` and returns. On the host it runs on the calling
/// thread.
///
///     copy_tensor(chw, Tensor::of(image), {.channels = TensorConversion::swapped_red_and_blue});
///     copy_tensor(Tensor::of(view).rotated(90), batch_item, {}, stream);
///
/// Elements of one type are copied bit for bit, unless a channel is scaled or filled. Otherwise
/// each value passes through a 32-bit float:
///
/// - An integer target rounds to the nearest value in its range, and takes NaN as 0.
/// - A floating-point target gets NaN for an integer that a 32-bit float cannot hold exactly, so
///   that one label never turns into another. Every integer up to ±16,777,216 is exact.
void copy_tensor(const Tensor& source, const Tensor& target,
                 const TensorConversion& conversion = {}, cudaStream_t stream = nullptr);

/// Merges one mask for each instance into one image of labels, on the same terms as `copy_tensor`.
/// The masks are the channels of `instances`, 65535 at most, and `labels` is one channel of uint16.
/// A pixel gets 1 plus the index of the first mask that is above 0.5 there, or 0 if none is.
void merge_masks(const Tensor& instances, const Tensor& labels, cudaStream_t stream = nullptr);

}  // namespace blitlens
