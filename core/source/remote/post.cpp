#include "core/source/remote/post.hpp"

#include <algorithm>
#include <cmath>
#include <concepts>
#include <cstring>
#include <limits>
#include <memory>
#include <optional>
#include <string>
#include <type_traits>
#include <utility>

#include "core/base/error.hpp"
#include "core/source/remote/protocol.hpp"

namespace blitlens::remote {
namespace {

// `transfer_image` lists an image's fields once, and these two classes write or read them.

class DescriptionWriter {
 public:
  explicit DescriptionWriter(std::vector<std::uint8_t>& bytes) : bytes_(&bytes) { bytes.clear(); }

  template <class Plain>
  void plain(const Plain& value) {
    static_assert(std::is_trivially_copyable_v<Plain>);
    append(&value, sizeof value);
  }
  void flag(bool value) { plain(static_cast<std::uint8_t>(value)); }
  template <class Enum>
  void choice(Enum value, Enum /*last*/) {
    plain(value);
  }
  void optional(const auto& value, const auto& transfer) {
    flag(value.has_value());
    if (value) {
      transfer(*value);
    }
  }
  void list(const auto& items, const auto& transfer) {
    plain(items.size());
    std::ranges::for_each(items, transfer);
  }
  void text(const std::string& text) {
    plain(text.size());
    append(text.data(), text.size());
  }
  void picture(const PictureFormat& format, const Presentation& presentation) {
    plain(header_of(format, presentation));
    if (const IccProfile& profile = format.colour.icc_profile) {
      append(profile.bytes->data(), profile.bytes->size());
    }
  }

 private:
  void append(const void* start, std::size_t count) {
    const auto* first = static_cast<const std::uint8_t*>(start);
    bytes_->insert(bytes_->end(), first, first + count);
  }

  std::vector<std::uint8_t>* bytes_;
};

class DescriptionReader {
 public:
  explicit DescriptionReader(std::span<const std::uint8_t> bytes) : rest_(bytes) {}

  void plain(auto& value) { std::memcpy(&value, take(sizeof value).data(), sizeof value); }
  void flag(bool& value) { value = take(1).front() != 0; }
  template <class Enum>
  void choice(Enum& value, Enum last) {
    plain(value);
    if (value > last) {
      throw Error("an image has the unknown mask kind or colour map {}", static_cast<int>(value));
    }
  }
  void optional(auto& value, const auto& transfer) {
    if (take(1).front() != 0) {
      transfer(value.emplace());
    }
  }
  /// The list grows item by item, so a wrong count cannot take much memory.
  void list(auto& items, const auto& transfer) {
    for (std::size_t left = count(); left > 0; --left) {
      transfer(items.emplace_back());
    }
  }
  void text(std::string& text) {
    const std::span bytes = take(count());
    text.assign(bytes.begin(), bytes.end());
  }
  void picture(PictureFormat& format, Presentation& presentation) {
    PictureHeader header;
    plain(header);
    format = checked_format(header);
    presentation = checked_presentation(header);
    if (header.icc_bytes > 0) {
      const std::span profile = take(static_cast<std::size_t>(header.icc_bytes));
      format.colour.icc_profile.bytes =
          std::make_shared<std::vector<std::uint8_t>>(profile.begin(), profile.end());
    }
  }

 private:
  std::size_t count() {
    std::size_t number = 0;
    plain(number);
    return number;
  }
  std::span<const std::uint8_t> take(std::size_t count) {
    if (count > rest_.size()) {
      throw Error("an image's description is cut short");
    }
    const std::span taken = rest_.first(count);
    rest_ = rest_.subspan(count);
    return taken;
  }

  std::span<const std::uint8_t> rest_;
};

void transfer_annotations(auto& stream, auto& annotations) {
  const auto numbers = [&](auto&... values) { (stream.plain(values), ...); };
  const auto label = [&](auto& each) {
    stream.text(each.text);
    stream.optional(each.class_id, numbers);
    stream.optional(each.colour, [&](auto& rgb) { numbers(rgb[0], rgb[1], rgb[2]); });
  };
  stream.list(annotations.boxes, [&](auto& box) {
    numbers(box.area.x, box.area.y, box.area.width, box.area.height);
    label(box.label);
  });
  stream.list(annotations.points, [&](auto& point) {
    numbers(point.position.x, point.position.y);
    label(point.label);
  });
  stream.choice(annotations.mask_kind, MaskKind::instances);
  stream.list(annotations.mask_labels, label);
  stream.optional(annotations.display.range, [&](auto& range) { numbers(range.low, range.high); });
  stream.optional(annotations.display.colormap,
                  [&](auto& colormap) { stream.choice(colormap, Colormap::labels); });
  stream.flag(annotations.display.fits_range);
}

void transfer_image(auto& stream, auto& image) {
  stream.picture(image.format, image.presentation);
  for (auto* part :
       {&image.pixels, &image.mask, &image.picture_integers.elements, &image.mask_integers.elements,
        &image.box_corners, &image.point_positions, &image.box_classes, &image.point_classes}) {
    stream.plain(part->bytes);
    stream.plain(part->offset);
    stream.flag(part->is_queued);
  }
  stream.plain(image.picture_integers.type);
  stream.plain(image.mask_integers.type);
  stream.plain(image.box_class_type);
  stream.plain(image.point_class_type);
  if (image.mask.bytes > 0) {
    Presentation unused;
    stream.picture(image.mask_format, unused);
  }
  transfer_annotations(stream, image.annotations);
}

void transfer_post(auto& stream, auto& post) {
  stream.list(post.images, [&](auto& image) { transfer_image(stream, image); });
  stream.flag(post.is_batch);
  stream.plain(post.request);
  stream.plain(post.function_time);
}

void check_integers(const PostedIntegers& integers, const Part& floats, Size size) {
  if (const std::size_t bytes = integers.elements.bytes;
      bytes > 0 && (floats.bytes == 0 || !is_wide_integer(integers.type) ||
                    bytes != WideIntegers::format_for(integers.type, size).bytes())) {
    throw Error("an image's integers do not match its pixels");
  }
}

void check_posted_image(const PostedImage& image) {
  const bool has_mask = image.mask.bytes > 0;
  if (image.pixels.bytes != image.format.bytes() ||
      (has_mask && image.mask.bytes != image.mask_format.bytes())) {
    throw Error("an image or its mask has the wrong number of bytes");
  }
  if (has_mask && image.mask_format.pixel.layout != Layout::grey) {
    throw Error("a mask cannot be {}", describe(image.mask_format.pixel));
  }
  check_integers(image.picture_integers, image.pixels, image.format.size);
  check_integers(image.mask_integers, image.mask, image.mask_format.size);
  const auto [low, high] = image.annotations.display.range.value_or(ValueRange{});
  if (!std::isfinite(high - low) || low == high) {
    throw Error("a display range cannot be from {} to {}", low, high);
  }
}

template <class Value>
std::vector<Value> values_in_table(const Part& table, const auto& start_of) {
  std::vector<Value> values(table.bytes / sizeof(Value));
  if (!values.empty()) {
    std::memcpy(values.data(), start_of(table), values.size() * sizeof(Value));
  }
  return values;
}

void apply_class(std::integral auto id, Label& label) {
  constexpr std::uint64_t largest = std::numeric_limits<int>::max();
  label.class_id =
      static_cast<int>(std::in_range<int>(id) ? static_cast<std::uint64_t>(id)
                                              : static_cast<std::uint64_t>(id) % largest);
  label.text = label.text.empty() ? std::to_string(id) : label.text;
}

void apply_class(float id, Label& label) {
  if (constexpr float largest = 1 << 30; std::abs(id) <= largest) {  // not NaN
    apply_class(static_cast<int>(id), label);
  }
}

void apply_classes(const Part& table, ElementType type, const auto& start_of, auto& items) {
  const auto apply = [&]<class Value>(Value /*tag*/) {
    const std::vector<Value> classes = values_in_table<Value>(table, start_of);
    for (std::size_t index = 0; index < std::min(classes.size(), items.size()); ++index) {
      apply_class(classes[index], items[index].label);
    }
  };
  if (is_wide_integer(type)) {
    with_wide_integer(type, apply);
  } else {
    apply(float{});
  }
}

}  // namespace

void write_description(const Post& post, std::vector<std::uint8_t>& description) {
  DescriptionWriter writer(description);
  transfer_post(writer, post);
}

Post checked_post(std::span<const std::uint8_t> description) {
  DescriptionReader reader(description);
  Post post;
  transfer_post(reader, post);
  if (post.images.empty()) {
    throw Error("a post has no image");
  }
  std::ranges::for_each(post.images, check_posted_image);
  return post;
}

void apply_tables(PostedImage& image,
                  const std::function<const std::uint8_t*(const Part&)>& start_of) {
  std::vector<LabelledBox>& boxes = image.annotations.boxes;
  std::vector<LabelledPoint>& points = image.annotations.points;
  const std::vector<float> corners = values_in_table<float>(image.box_corners, start_of);
  boxes.resize(std::max(boxes.size(), corners.size() / 4));
  for (std::size_t index = 0; index < corners.size() / 4; ++index) {
    const std::span box = std::span(corners).subspan(4 * index, 4);
    boxes[index].area = {std::min(box[0], box[2]), std::min(box[1], box[3]),
                         std::abs(box[2] - box[0]), std::abs(box[3] - box[1])};
  }
  const std::vector<float> positions = values_in_table<float>(image.point_positions, start_of);
  points.resize(std::max(points.size(), positions.size() / 2));
  for (std::size_t index = 0; index < positions.size() / 2; ++index) {
    points[index].position = {positions[2 * index], positions[(2 * index) + 1]};
  }
  apply_classes(image.box_classes, image.box_class_type, start_of, boxes);
  apply_classes(image.point_classes, image.point_class_type, start_of, points);
}

}  // namespace blitlens::remote
