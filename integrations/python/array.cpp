#include "integrations/python/array.hpp"

#include <algorithm>
#include <limits>
#include <mutex>
#include <new>
#include <stdexcept>
#include <utility>

namespace blitlens::python {
namespace {

/// The first byte of a non-empty array, and the byte after its last.
std::pair<const std::byte*, const std::byte*> address_range(const Elements& elements) {
  const std::byte* first = elements.data;
  const std::byte* end = elements.data + element_size(elements.type);
  for (std::size_t axis = 0; axis < elements.shape.size(); ++axis) {
    const std::int64_t reach = (elements.shape[axis] - 1) * elements.strides[axis];
    first += std::min<std::int64_t>(reach, 0);
    end += std::max<std::int64_t>(reach, 0);
  }
  return {first, end};
}

std::shared_ptr<void> allocate_host_elements(std::size_t bytes) {
  // JAX shares host memory only if it is aligned to 64 bytes.
  static constexpr std::align_val_t alignment{64};
  return {operator new(bytes, alignment), [](void* start) { operator delete(start, alignment); }};
}

int checked_extent(std::int64_t extent) {
  if (extent > std::numeric_limits<int>::max()) {
    throw std::invalid_argument("an axis of the array is too long for an image");
  }
  return static_cast<int>(extent);
}

/// Copies between non-empty arrays of one shape, an image at a time.
void copy_elements(const Array& source, const Array& target) {
  const Extents& shape = source.shape();
  if (shape.size() <= 2 || (shape.size() == 3 && shape[2] <= 4)) {
    copy_tensor(source.tensor(), target.tensor(), {}, source.stream());
    return;
  }
  for (std::int64_t index = 0; index < shape[0]; ++index) {
    copy_elements(source[index], target[index]);
  }
}

}  // namespace

Elements Elements::packed(void* data, ElementType type, Extents shape, std::optional<int> device) {
  Extents strides(shape.size());
  auto stride = static_cast<std::int64_t>(element_size(type));
  for (std::size_t axis = shape.size(); axis-- > 0;) {
    strides[axis] = stride;
    if (__builtin_mul_overflow(stride, std::max<std::int64_t>(shape[axis], 1), &stride)) {
      throw std::bad_alloc();
    }
  }
  return {static_cast<std::byte*>(data), type, std::move(shape), std::move(strides), device};
}

std::int64_t Elements::count() const {
  std::int64_t product = 1;
  for (const std::int64_t extent : shape) {
    product *= extent;
  }
  return product;
}

bool Elements::is_packed() const {
  const Extents expected = packed(data, type, shape, device).strides;
  for (std::size_t axis = 0; axis < shape.size(); ++axis) {
    if (shape[axis] > 1 && strides[axis] != expected[axis]) {
      return count() == 0;
    }
  }
  return true;
}

bool Elements::may_overlap(const Elements& other) const {
  if (count() == 0 || other.count() == 0) {
    return false;
  }
  const auto [first, end] = address_range(*this);
  const auto [other_first, other_end] = address_range(other);
  return first < other_end && other_first < end;
}

/// What the views of one array share.
class Array::Memory {
 public:
  explicit Memory(Owner owner) : owner_(std::move(owner)) {}

  void set_written(const cuda::Fence& fence) {
    const std::scoped_lock lock(mutex_);
    written_ = fence;
  }

  std::optional<cuda::Fence> written() {
    const std::scoped_lock lock(mutex_);
    return written_;
  }

 private:
  Owner owner_;
  std::mutex mutex_;
  std::optional<cuda::Fence> written_;
};

Array::Array(Elements elements, Owner owner, cudaStream_t stream, bool is_read_only)
    : elements_(std::move(elements)),
      memory_(std::make_shared<Memory>(std::move(owner))),
      stream_(stream),
      is_read_only_(is_read_only) {}

Array Array::allocate(Extents shape, ElementType type, std::optional<int> device,
                      cudaStream_t stream) {
  Elements elements = Elements::packed(nullptr, type, std::move(shape), device);
  const std::size_t bytes = elements.count() * element_size(type);
  if (!device) {
    const std::shared_ptr<void> memory = allocate_host_elements(bytes);
    elements.data = static_cast<std::byte*>(memory.get());
    return {std::move(elements), memory, nullptr};
  }
  const cuda::DeviceScope scope(*device);
  const auto memory = std::make_shared<cuda::PooledMemory>(bytes, stream);
  elements.data = static_cast<std::byte*>(memory->data());
  return {std::move(elements), memory, stream};
}

Array Array::of(const Tensor& image, Owner owner, cudaStream_t stream) {
  return {{.data = static_cast<std::byte*>(image.data),
           .type = image.type,
           .shape = {image.height, image.width, image.channels},
           .strides = {image.row_stride, image.column_stride, image.channel_stride},
           .device = image.cuda_device},
          std::move(owner),
          stream};
}

void Array::mark_written() const {
  if (elements_.device) {
    const cuda::DeviceScope scope(*elements_.device);
    memory_->set_written(cuda::Fence(stream_));
  }
}

Array Array::on(cudaStream_t stream) const {
  Array ordered = *this;
  if (!elements_.device) {
    return ordered;
  }
  const cuda::DeviceScope scope(*elements_.device);
  if (const std::optional<cuda::Fence> written = memory_->written()) {
    written->hold(stream);
  } else if (stream != stream_) {
    cuda::Fence(stream_).hold(stream);
  }
  ordered.stream_ = stream;
  return ordered;
}

Array Array::view(Elements elements) const {
  Array other = *this;
  other.elements_ = std::move(elements);
  return other;
}

Array Array::operator[](std::int64_t index) const {
  Elements item = elements_;
  item.data += index * item.strides.at(0);
  item.shape.erase(item.shape.begin());
  item.strides.erase(item.strides.begin());
  return view(std::move(item));
}

Tensor Array::tensor() const {
  if (shape().size() > 3) {
    throw std::invalid_argument("expected one image, and got a batch");
  }
  Extents shape = elements_.shape;
  Extents strides = elements_.strides;
  shape.resize(3, 1);
  strides.resize(3);
  // The stride of an axis of length 1 is arbitrary, and must not make an image look strided.
  auto packed_stride = static_cast<std::int64_t>(element_size(type()));
  for (std::size_t axis = 3; axis-- > 0;) {
    if (shape[axis] == 1) {
      strides[axis] = packed_stride;
    }
    packed_stride *= shape[axis];
  }
  return {.data = elements_.data,
          .type = type(),
          .height = checked_extent(shape[0]),
          .width = checked_extent(shape[1]),
          .channels = checked_extent(shape[2]),
          .row_stride = strides[0],
          .column_stride = strides[1],
          .channel_stride = strides[2],
          .cuda_device = device()};
}

Array Array::copy() const {
  const OnDevice scope(device());
  Array target = allocate(shape(), type(), device(), stream_);
  if (elements_.count() > 0) {
    copy_elements(*this, target);
  }
  target.mark_written();
  return target;
}

Array Array::download() const {
  if (!device()) {
    return copy();
  }
  const OnDevice scope(device());
  const Array source = elements_.is_packed() ? *this : copy();
  Array target = allocate(shape(), type(), std::nullopt, nullptr);
  constexpr std::size_t most_at_once = 1U << 28U;  // the width of a Mat is an int
  const std::size_t bytes = elements_.count() * element_size(type());
  for (std::size_t done = 0; done < bytes; done += most_at_once) {
    const cv::Size size(static_cast<int>(std::min(bytes - done, most_at_once)), 1);
    cv::Mat part(size, CV_8U, target.elements_.data + done);
    cuda::copy(cuda::View(source.elements_.data + done, size, CV_8U, size.width), part, stream_)
        .wait();
  }
  return target;
}

cudaStream_t legacy_stream() {
  return stream_from_handle(1);
}

cudaStream_t stream_from_handle(std::uintptr_t handle) {
  return reinterpret_cast<cudaStream_t>(handle);  // NOLINT(performance-no-int-to-ptr)
}

}  // namespace blitlens::python
