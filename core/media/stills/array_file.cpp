#include "core/media/stills/array_file.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "core/media/io/size_limit.hpp"

namespace blitlens {

ArrayFile::ArrayFile(std::shared_ptr<const FileBytes> file, ArrayLayout layout, Summary names)
    : file_(std::move(file)), layout_(std::move(layout)), summary_(std::move(names)) {
  check_size(layout_.size);
  summary_.size = layout_.size;
  summary_.is_converted = layout_.type.is_converted();
  summary_.is_interleaved = layout_.is_fortran_order;

  double listed = 1;  // a double, because a damaged header's product could overflow
  for (const std::int64_t length : layout_.stack) {
    listed *= static_cast<double>(length);
  }
  if (listed == 0 || layout_.size.area() == 0) {
    throw Error("its array is empty");
  }
  const auto picture_bytes =
      static_cast<std::int64_t>(layout_.size.area()) * layout_.channels * layout_.type.bytes;
  const std::int64_t present = (file_->size() - layout_.offset) / picture_bytes;
  if (static_cast<double>(present) >= listed) {
    summary_.count = static_cast<std::int64_t>(listed);
    return;
  }
  if (present <= 0 || layout_.is_fortran_order) {
    throw Error("it is cut short, and holds no whole {}x{} picture", layout_.size.width,
                layout_.size.height);
  }
  summary_.count = present;
  summary_.warning =
      fmt::format("it is cut short, and holds {} of its {} pictures", present, listed);
}

Still ArrayFile::read(std::int64_t number) const {
  // Fortran order reverses the axes, so it stores each picture transposed and the channels at the
  // other end.
  const Size stored = layout_.is_fortran_order ? layout_.size.transposed() : layout_.size;
  const int planes = layout_.has_channels_first != layout_.is_fortran_order ? layout_.channels : 1;
  cv::Mat samples = allocate_samples({stored.width, stored.height * planes},
                                     layout_.channels / planes, layout_.type);
  const std::span bytes(samples.data, samples.total() * samples.elemSize());
  read_samples(number, bytes);
  if (layout_.is_big_endian != (std::endian::native == std::endian::big)) {
    for (std::size_t at = 0; at < bytes.size(); at += layout_.type.bytes) {
      std::ranges::reverse(bytes.subspan(at, layout_.type.bytes));
    }
  }

  Still still{.model = layout_.channels == 1 ? Still::Model::grey : Still::Model::rgb,
              .has_alpha = layout_.channels == 4};
  for (int i = 0; i < planes; ++i) {
    add_samples(still, samples.rowRange(i * stored.height, (i + 1) * stored.height), layout_.type);
    cv::Mat& plane = still.planes.back();
    if (layout_.is_fortran_order) {
      plane = cv::Mat(plane.t());
    }
    if (layout_.is_bottom_up) {
      cv::flip(plane, plane, 0);
    }
  }
  if (layout_.is_fortran_order && !still.integers.empty()) {
    still.integers = cv::Mat(still.integers.t());
  }
  if (layout_.channels == 2) {
    const cv::Mat first = still.planes.front();
    still.planes.emplace_back(cv::Mat::zeros(first.size(), first.depth()));
  }
  return still;
}

void ArrayFile::read_samples(std::int64_t number, std::span<std::uint8_t> into) const {
  const auto read_at = [&](std::int64_t offset, std::span<std::uint8_t> bytes) {
    if (file_->read(layout_.offset + offset, bytes) != std::ssize(bytes)) {
      throw Error("its samples cannot be read");
    }
  };
  if (!layout_.is_fortran_order || summary_.count == 1) {
    read_at(number * std::ssize(into), into);
    return;
  }
  // In Fortran order the pictures are interleaved sample by sample, with the stack's axes reversed.
  std::int64_t position = 0;
  for (std::size_t axis = layout_.stack.size(); axis > 0; --axis) {
    const std::int64_t length = layout_.stack[axis - 1];
    position = (position * length) + (number % length);
    number /= length;
  }
  const std::int64_t sample_bytes = layout_.type.bytes;
  const std::int64_t stride = summary_.count * sample_bytes;
  const std::int64_t total = std::ssize(into) / sample_bytes;
  const std::int64_t batch = std::max<std::int64_t>((1 << 20) / stride, 1);
  std::vector<std::uint8_t> buffer;
  for (std::int64_t first = 0; first < total; first += batch) {
    const std::int64_t count = std::min(batch, total - first);
    buffer.resize(((count - 1) * stride) + sample_bytes);
    read_at((first * stride) + (position * sample_bytes), buffer);
    for (std::int64_t i = 0; i < count; ++i) {
      std::copy_n(&buffer[i * stride], sample_bytes, &into[(first + i) * sample_bytes]);
    }
  }
}

}  // namespace blitlens
