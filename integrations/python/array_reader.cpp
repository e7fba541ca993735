#include "integrations/python/array_reader.hpp"

#include <algorithm>
#include <cstddef>
#include <map>
#include <stdexcept>
#include <string>
#include <utility>

#include "integrations/python/element_names.hpp"

namespace blitlens::python {
namespace {

std::string describe_batch_frame(const FrameToPlace& frame, ElementType type) {
  return "frame " + std::to_string(frame.number) + " is " + std::to_string(frame.size.width) + "x" +
         std::to_string(frame.size.height) + " " + std::string(names_of(type).dtype);
}

bool are_consecutive_frames(const std::vector<std::int64_t>& numbers) {
  const auto is_jump = [](std::int64_t first, std::int64_t second) { return second != first + 1; };
  return std::ranges::adjacent_find(numbers, is_jump) == numbers.end();
}

}  // namespace

ArrayReader::ArrayReader(const std::filesystem::path& file, const ReaderOptions& options,
                         const FrameForm& form)
    : form_(form),
      on_device_(form.device),
      stream_(form.device ? cuda::pooled_stream() : nullptr),
      video_(form.device ? AnyVideo(VideoReader<cuda::View>(file, options))
                         : AnyVideo(VideoReader<cv::Mat>(file, options))) {}

std::optional<Array> ArrayReader::read(std::optional<std::int64_t> number) {
  std::optional<Array> array;
  read_into(number.value_or(next_),
            [&](const FrameToPlace& frame) { return tensor_of(array.emplace(allocate(frame))); });
  if (array) {
    array->mark_written();
  }
  return array;
}

Array ArrayReader::read_batch(const std::vector<std::int64_t>& numbers) {
  std::optional<Array> batch;
  FrameToPlace first;
  read_all_into(numbers, [&](const FrameToPlace& frame) {
    if (!batch) {
      batch = allocate(frame, {std::ssize(numbers)});
      first = frame;
    } else if (frame.size != first.size || type_of(frame) != type_of(first)) {
      throw std::invalid_argument("the frames cannot form one batch, because " +
                                  describe_batch_frame(first, type_of(first)) + " and " +
                                  describe_batch_frame(frame, type_of(frame)) +
                                  "; read them one by one");
    }
    return tensor_of((*batch)[static_cast<std::int64_t>(frame.position)]);
  });
  if (!batch) {
    throw std::invalid_argument("a batch needs at least one frame");
  }
  batch->mark_written();
  return *batch;
}

std::vector<Array> ArrayReader::read_list(const std::vector<std::int64_t>& numbers) {
  std::map<std::size_t, Array> placed;
  read_all_into(numbers, [&](const FrameToPlace& frame) {
    return tensor_of(placed.emplace(frame.position, allocate(frame)).first->second);
  });
  std::vector<Array> arrays;
  arrays.reserve(placed.size());
  for (const auto& [position, array] : placed) {
    array.mark_written();
    arrays.push_back(array);
  }
  return arrays;
}

ElementType ArrayReader::type_of(const FrameToPlace& frame) const {
  if (form_.type) {
    return *form_.type;
  }
  const int depth = CV_MAT_DEPTH(frame.type);
  if (depth == CV_8U) {
    return ElementType::uint8;
  }
  return depth == CV_16U ? ElementType::uint16 : ElementType::float32;
}

Array ArrayReader::allocate(const FrameToPlace& frame, Extents leading_axes) const {
  Extents shape = std::move(leading_axes);
  shape.push_back(frame.size.height);
  shape.push_back(frame.size.width);
  shape.insert(form_.has_channels_first ? shape.end() - 2 : shape.end(), form_.channels);
  return Array::allocate(std::move(shape), type_of(frame), form_.device, stream_);
}

Tensor ArrayReader::tensor_of(const Array& frame) const {
  Elements hwc = frame.elements();
  if (form_.has_channels_first) {
    std::ranges::rotate(hwc.shape, hwc.shape.begin() + 1);
    std::ranges::rotate(hwc.strides, hwc.strides.begin() + 1);
  }
  return frame.view(std::move(hwc)).tensor();
}

bool ArrayReader::read_into(std::int64_t number, const PlaceFrame& place) {
  return with_video([&](auto& video) {
    if (number != next_) {
      if (number >= video.frame_count()) {
        return false;
      }
      video.seek(number);
      next_ = number;
    }
    if (!video.read_into(place, stream_)) {
      return false;
    }
    after_latest_ = ++next_;
    return true;
  });
}

/// A short slice lies in one or two GOPs, and as a list it would get only as many decoders. Slices
/// that follow one another are therefore read in order, which decodes ahead on every engine.
void ArrayReader::read_all_into(const std::vector<std::int64_t>& numbers, const PlaceFrame& place) {
  if (numbers.empty()) {
    return;
  }
  const bool continues =
      numbers.front() == after_latest_ && are_consecutive_frames(numbers) &&
      numbers.back() < with_video([](auto& video) { return video.frame_count(); });
  if (!continues) {
    with_video([&](auto& video) { video.read_frames_into(numbers, place, stream_); });
    after_latest_ = numbers.back() + 1;
    return;
  }
  for (std::size_t position = 0; position < numbers.size(); ++position) {
    const auto place_in_list = [&](FrameToPlace frame) {
      frame.position = position;
      return place(frame);
    };
    if (!read_into(numbers[position], place_in_list)) {
      throw std::runtime_error("frame " + std::to_string(numbers[position]) + " cannot be decoded");
    }
  }
}

}  // namespace blitlens::python
