#include "integrations/python/images.hpp"

namespace blitlens::python {

bool is_usable_as_image(const Array& array) {
  return array.type() != ElementType::boolean && array.tensor().is_image();
}

Array allocate_image_for(const Array& array) {
  const int depth = image_depth(array.type());
  ElementType type = array.type();
  if (depth == CV_8U || depth == CV_32F) {
    type = depth == CV_8U ? ElementType::uint8 : ElementType::float32;
  }
  return Array::allocate(array.shape(), type, array.device(), array.stream());
}

Array as_image(const Array& array) {
  if (is_usable_as_image(array)) {
    return array;
  }
  Array image = allocate_image_for(array);
  const float scale = array.type() == ElementType::boolean ? 255 : 1;
  copy_tensor(array.tensor(), image.tensor(), {.scale = scale}, array.stream());
  return image;
}

void copy_from_image(const Array& image, const Array& array) {
  Tensor target = array.tensor();
  TensorConversion conversion;
  if (target.type == ElementType::boolean) {
    target.type = ElementType::uint8;  // which rounds, whereas a boolean takes any level as true
    conversion.scale = 1.0F / 255;
  }
  copy_tensor(image.tensor(), target, conversion, array.stream());
}

cv::Mat mat_of(const Array& image) {
  const Tensor tensor = image.tensor();
  return {tensor.size(), tensor.image_type(), tensor.data,
          static_cast<std::size_t>(tensor.row_stride)};
}

cuda::View view_of(const Array& image) {
  const Tensor tensor = image.tensor();
  return {tensor.data, tensor.size(), tensor.image_type(),
          static_cast<std::size_t>(tensor.row_stride)};
}

}  // namespace blitlens::python
