#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "blitlens/element_type.hpp"
#include "core/image/annotations.hpp"

namespace blitlens::remote {

/// A picture's planes, laid out as by Picture::packed, or a table of numbers.
struct Part {
  std::size_t bytes = 0;   ///< 0 if the image has no such part
  bool is_queued = false;  ///< it is written by a CUDA stream or an OpenCL queue, not by the host
  /// Writes the part at `start`, or queues that. Only the sender has it.
  std::function<void(std::uint8_t* start)> write = {};
  std::size_t offset = 0;  ///< within its buffer; the Sender sets it
};

/// The WideIntegers of a picture or a mask, if it has any.
struct PostedIntegers {
  ElementType type = ElementType::int32;
  Part elements = {};
};

struct PostedImage {
  auto pictures() {
    return std::array{&pixels, &mask, &picture_integers.elements, &mask_integers.elements};
  }
  auto tables() { return std::array{&box_corners, &point_positions, &box_classes, &point_classes}; }

  PictureFormat format;
  Presentation presentation = {};
  Part pixels = {};

  FrameAnnotations annotations = {};  ///< without its pictures
  PictureFormat mask_format = {};
  Part mask = {};
  PostedIntegers picture_integers = {};
  PostedIntegers mask_integers = {};
  // These complete the boxes and points of `annotations`, and add any that it lacks.
  Part box_corners = {};
  Part point_positions = {};
  Part box_classes = {};
  Part point_classes = {};
  // Each is float32, as coordinates are, or an integer type of 32 or 64 bits.
  ElementType box_class_type = ElementType::float32;
  ElementType point_class_type = ElementType::float32;
};

/// Everything that one call sends. It is received whole or not at all.
struct Post {
  std::vector<PostedImage> images;
  bool is_batch = false;
  std::uint64_t request = 0;  ///< in `play`, a result has the number of its input
  Duration function_time{};
};

/// Replaces `description` with the post's formats, annotations and offsets.
void write_description(const Post& post, std::vector<std::uint8_t>& description);
/// Throws an Error that names the field, if the description is not one of a valid post.
Post checked_post(std::span<const std::uint8_t> description);

/// Puts the values of the image's tables into its annotations. `start_of` finds a table.
void apply_tables(PostedImage& image,
                  const std::function<const std::uint8_t*(const Part&)>& start_of);

}  // namespace blitlens::remote
