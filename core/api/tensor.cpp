#include "core/api/tensor.hpp"

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <iterator>
#include <limits>
#include <utility>

#include "core/api/cuda_calls.hpp"
#include "core/api/misuse.hpp"
#include "core/backends/cpu/tensor_copy.hpp"

namespace blitlens {
namespace {

/// The element types that OpenCV has, with their depths.
constexpr std::array<std::pair<int, ElementType>, 8> opencv_elements{
    {{CV_8U, ElementType::uint8},
     {CV_8S, ElementType::int8},
     {CV_16U, ElementType::uint16},
     {CV_16S, ElementType::int16},
     {CV_32S, ElementType::int32},
     {CV_16F, ElementType::float16},
     {CV_32F, ElementType::float32},
     {CV_64F, ElementType::float64}}};

ElementType element_type_of(int type) {
  for (const auto& [depth, element] : opencv_elements) {
    if (depth == CV_MAT_DEPTH(type)) {
      return element;
    }
  }
  api::reject("a tensor cannot describe an image of {}", cv::typeToString(type));
}

std::ptrdiff_t element_stride(const Tensor& tensor) {
  return static_cast<std::ptrdiff_t>(element_size(tensor.type));
}

Tensor pitched_tensor(void* data, cv::Size size, int type, std::size_t pitch) {
  const std::ptrdiff_t sample = CV_ELEM_SIZE1(type);
  return {.data = data,
          .type = element_type_of(type),
          .height = size.height,
          .width = size.width,
          .channels = CV_MAT_CN(type),
          .row_stride = static_cast<std::ptrdiff_t>(pitch),
          .column_stride = sample * CV_MAT_CN(type),
          .channel_stride = sample,
          .cuda_device = std::nullopt};
}

std::ptrdiff_t packed_row_bytes(const Tensor& tensor) {
  return element_stride(tensor) * tensor.channels * tensor.width;
}

/// Whether the tensor is laid out as an OpenCV image is. The stride of an axis of length 1 is
/// never used, and frameworks give it any value.
bool is_pitched(const Tensor& tensor) {
  const std::ptrdiff_t element = element_stride(tensor);
  return (tensor.channels == 1 || tensor.channel_stride == element) &&
         (tensor.width == 1 || tensor.column_stride == element * tensor.channels) &&
         tensor.row_stride >= packed_row_bytes(tensor) &&
         tensor.row_stride <= std::numeric_limits<int>::max();
}

/// Each axis's length and stride.
std::array<std::pair<int, std::ptrdiff_t>, 3> tensor_axes(const Tensor& tensor) {
  return {{{tensor.height, tensor.row_stride},
           {tensor.width, tensor.column_stride},
           {tensor.channels, tensor.channel_stride}}};
}

/// A kernel that faults would end all of the process's CUDA work, so check what it will touch.
void check_device_tensor(const Tensor& tensor, std::string_view role) {
  const std::ptrdiff_t element = element_stride(tensor);
  auto lowest = reinterpret_cast<CUdeviceptr>(tensor.data);
  std::size_t span = element;
  bool is_aligned = lowest % element == 0;
  for (const auto& [length, stride] : tensor_axes(tensor)) {
    const std::ptrdiff_t reach = (length - 1) * stride;
    lowest += std::min<std::ptrdiff_t>(reach, 0);
    span += std::abs(reach);
    is_aligned = is_aligned && (length == 1 || stride % element == 0);
  }
  if (!is_aligned) {
    api::reject("the {}'s address and strides have to be multiples of {} bytes", role, element);
  }
  const api::CudaAllocation allocation = api::cuda_allocation_at(lowest);
  if (span > allocation.bytes_left) {
    api::reject("the {} is larger than its allocation: it spans {} bytes, and there are {}", role,
                span, allocation.bytes_left);
  }
  if (const int current = api::current_cuda_device(); allocation.device != current) {
    api::reject("the {} is on cuda:{}, and the current device is cuda:{}", role, allocation.device,
                current);
  }
}

void check_tensor(const Tensor& tensor, std::string_view role) {
  if (tensor.height < 1 || tensor.width < 1 || tensor.channels < 1) {
    api::reject("the {} is empty: its height is {}, its width {}, and it has {} channels", role,
                tensor.height, tensor.width, tensor.channels);
  }
  if (tensor.data == nullptr) {
    api::reject("the {}'s address is null", role);
  }
  if (tensor.cuda_device) {
    check_device_tensor(tensor, role);
  }
}

void check_tensor_pair(const Tensor& source, const Tensor& target) {
  if (source.cuda_device != target.cuda_device) {
    const auto place = [](const Tensor& tensor) {
      return tensor.cuda_device ? fmt::format("cuda:{}", *tensor.cuda_device) : "the host";
    };
    api::reject("the source is on {}, and the target on {}", place(source), place(target));
  }
  check_tensor(source, "source");
  check_tensor(target, "target");
  api::check_same_size({source.width, source.height}, {target.width, target.height});
  if (target.channels > kernels::most_tensor_channels) {
    api::reject("the target has {} channels, and the limit is 4", target.channels);
  }
  for (const auto& [length, stride] : tensor_axes(target)) {
    if (length > 1 && stride == 0) {
      api::reject("the target has a stride of 0, so its elements share their memory");
    }
  }
}

kernels::TensorSide tensor_side(const Tensor& tensor) {
  return {.start = static_cast<unsigned char*>(tensor.data),
          .row_stride = tensor.row_stride,
          .column_stride = tensor.column_stride,
          .type = tensor.type};
}

kernels::TensorJob tensor_job(const Tensor& source, const Tensor& target,
                              const TensorConversion& conversion) {
  kernels::TensorJob job{.source = tensor_side(source),
                         .target = tensor_side(target),
                         .width = target.width,
                         .height = target.height,
                         .channels = target.channels,
                         .fill = conversion.fill,
                         .scale = conversion.scale};
  bool keeps_bits = source.type == target.type && conversion.scale == 1;
  // NOLINTBEGIN(*-pro-bounds-constant-array-index)
  for (int channel = 0; channel < target.channels; ++channel) {
    const int taken = conversion.channels.at(channel);
    if (taken == TensorConversion::filled) {
      job.is_filled[channel] = true;
      keeps_bits = false;
    } else if (taken < 0 || taken >= source.channels) {
      api::reject("the target's channel {} takes channel {}, and the source has {}", channel, taken,
                  source.channels);
    } else {
      job.source.offsets[channel] = taken * source.channel_stride;
    }
    job.target.offsets[channel] = channel * target.channel_stride;
  }
  // NOLINTEND(*-pro-bounds-constant-array-index)
  job.copied_bytes = keeps_bits ? static_cast<int>(element_size(source.type)) : 0;
  return job;
}

void run_tensor_job(const kernels::TensorJob& job, const Tensor& source, cudaStream_t stream) {
  if (source.cuda_device) {
    api::cuda_copy_tensor(job, stream);
  } else {
    cpu::copy_tensor(job);
  }
}

void copy_tensor_rows(const Tensor& source, const Tensor& target, cudaStream_t stream) {
  const Plane<const void*> from{source.data, static_cast<std::size_t>(source.row_stride)};
  const Plane<void*> to{target.data, static_cast<std::size_t>(target.row_stride)};
  const PlaneExtent extent{static_cast<std::size_t>(packed_row_bytes(target)),
                           static_cast<std::size_t>(target.height)};
  if (source.cuda_device) {
    api::cuda_copy_rows(from, to, extent, stream);
    return;
  }
  for (std::size_t row = 0; row < extent.rows; ++row) {
    std::memcpy(static_cast<char*>(to.start) + (row * to.pitch),
                static_cast<const char*>(from.start) + (row * from.pitch), extent.row_bytes);
  }
}

}  // namespace

std::size_t element_size(ElementType type) {
  using enum ElementType;
  switch (type) {
    case boolean:
    case int8:
    case uint8:
      return 1;
    case int16:
    case uint16:
    case float16:
    case bfloat16:
      return 2;
    case int32:
    case uint32:
    case float32:
      return 4;
    case int64:
    case uint64:
    case float64:
      return 8;
  }
  api::reject("{} is not an ElementType", static_cast<int>(type));
}

int image_depth(ElementType type) {
  switch (type) {
    case ElementType::boolean:
    case ElementType::uint8:
      return CV_8U;
    case ElementType::uint16:
      return CV_16U;
    case ElementType::float16:
      return CV_16F;
    default:
      return CV_32F;
  }
}

Tensor Tensor::of(const cv::Mat& image) {
  api::check_two_dimensions(image.dims);
  return pitched_tensor(image.data, image.size(), image.type(), image.empty() ? 0 : image.step[0]);
}

Tensor Tensor::of(const cuda::View& image) {
  Tensor tensor = pitched_tensor(image.data(), image.size(), image.type(), image.pitch());
  tensor.cuda_device = image.device();
  return tensor;
}

bool Tensor::is_image() const {
  // Kernels load a pixel of four channels whole.
  const std::ptrdiff_t unit = element_stride(*this) * (channels == 4 ? 4 : 1);
  return height > 0 && width > 0 && (channels == 1 || channels == 3 || channels == 4) &&
         type == element_type_of(image_depth(type)) && is_pitched(*this) &&
         reinterpret_cast<std::uintptr_t>(data) % unit == 0 && row_stride % unit == 0;
}

Tensor Tensor::rotated(int degrees) const {
  if (degrees % 90 != 0) {
    api::reject("a rotation is a multiple of 90 degrees, and not {}", degrees);
  }
  Tensor turned = *this;
  for (int turns = ((degrees / 90 % 4) + 4) % 4; turns > 0; --turns) {
    std::swap(turned.height, turned.width);
    std::swap(turned.row_stride, turned.column_stride);
    turned = turned.mirrored();
  }
  return turned;
}

Tensor Tensor::mirrored() const {
  Tensor flipped = *this;
  flipped.data = std::next(static_cast<char*>(data), std::max(width - 1, 0) * column_stride);
  flipped.column_stride = -column_stride;
  return flipped;
}

void copy_tensor(const Tensor& source, const Tensor& target, const TensorConversion& conversion,
                 cudaStream_t stream) {
  api::convert_tensor(source, target, conversion, kernels::LargeIntegers::exact_or_nan, stream);
}

void api::convert_tensor(const Tensor& source, const Tensor& target,
                         const TensorConversion& conversion, kernels::LargeIntegers large_integers,
                         cudaStream_t stream) {
  check_tensor_pair(source, target);
  kernels::TensorJob job = tensor_job(source, target, conversion);
  job.large_integers = large_integers;
  if (job.copied_bytes != 0 && source.channels == target.channels && is_pitched(source) &&
      is_pitched(target) && std::ranges::equal(job.source.offsets, job.target.offsets)) {
    copy_tensor_rows(source, target, stream);
  } else {
    run_tensor_job(job, source, stream);
  }
}

void merge_masks(const Tensor& instances, const Tensor& labels, cudaStream_t stream) {
  check_tensor_pair(instances, labels);
  if (labels.type != ElementType::uint16 || labels.channels != 1) {
    api::reject("masks are merged into one channel of uint16");
  }
  if (std::cmp_greater(instances.channels, std::numeric_limits<std::uint16_t>::max())) {
    api::reject("there are {} masks, and the limit is 65535", instances.channels);
  }
  kernels::TensorJob job = tensor_job(instances, labels, {});
  job.masks = instances.channels;
  job.mask_stride = instances.channel_stride;
  run_tensor_job(job, instances, stream);
}

}  // namespace blitlens
