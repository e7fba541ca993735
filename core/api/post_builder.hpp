#pragma once

#include <optional>

#include "blitlens/imshow.hpp"
#include "core/source/remote/sender.hpp"

namespace blitlens::api {

/// Turns the arguments of `imshow`, or the result of the function of `play`, into a post. It copies
/// no pixel: the post refers to the caller's memory until it has been sent. Throws
/// std::invalid_argument for whatever the viewer would refuse.
class PostBuilder {
 public:
  /// Only one of the two is used, if any part of the post is on a device.
  explicit PostBuilder(cudaStream_t stream, cl_command_queue queue = nullptr)
      : stream_(stream), opencl_queue_(queue) {}

  void add(const AnyPicture& picture, const ShowOptions& options);
  void add(const TensorImage& image);

  remote::Post& post() { return post_; }
  const remote::DeviceQueue& queue() const { return queue_; }

 private:
  remote::PostedImage& add_image(const PictureFormat& format, const ShowOptions& options);
  void add_masks(const TensorImage& image, remote::PostedImage& posted);
  remote::Part part_for(const AnyPicture& picture);
  remote::Part part_for(const Tensor& tensor, ElementType type, const TensorConversion& conversion,
                        bool holds_labels = false);
  remote::PostedIntegers integers_of(const Tensor& tensor);
  remote::Part table_for(const std::optional<Tensor>& table,
                         ElementType type = ElementType::float32);
  /// Returns whether there is a device.
  bool use_device(std::optional<int> device);

  cudaStream_t stream_;
  cl_command_queue opencl_queue_;
  remote::Post post_;
  remote::DeviceQueue queue_;
};

}  // namespace blitlens::api
