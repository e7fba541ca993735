#include "core/image/frame.hpp"

#include <algorithm>
#include <vector>

namespace blitlens {

Frame pageable_copy(const Frame& frame) {
  const auto bytes = std::make_shared<std::vector<std::uint8_t>>(frame.format().bytes());
  const auto picture = HostPicture::packed(frame.format(), bytes->data());
  copy_planes(std::get<HostPicture>(frame.picture), picture);
  return {.picture = picture, .owner = bytes};
}

FrameRange frames_around(FrameNumber number, const Neighbours& wanted, FrameNumber last) {
  return {std::max<FrameNumber>(number - wanted.before, 0),
          std::max(std::min(number + wanted.after, last), number)};
}

Frame with_neighbours(std::span<const Frame> frames, FrameNumber number, const Neighbours& wanted) {
  const auto find = [&](FrameNumber which) {
    const auto found = std::ranges::find(
        frames, which, [](const Frame& frame) { return frame.presentation.number; });
    return found != frames.end() ? std::make_shared<Frame>(*found) : nullptr;
  };
  Frame frame = *find(number);
  frame.neighbours = wanted;
  for (int back = wanted.before; back > 0; --back) {
    if (const std::shared_ptr<Frame> earlier = find(number - back)) {
      earlier->previous = frame.previous;
      frame.previous = earlier;
    }
  }
  frame.next = wanted.after > 0 ? find(number + 1) : nullptr;
  return frame;
}

Frame overridden(Frame frame, const ColourOverride& colour) {
  frame.format() = overridden(frame.format(), colour);
  if (frame.previous) {
    const auto before = std::make_shared<Frame>(*frame.previous);
    before->format() = overridden(before->format(), colour);
    frame.previous = before;
  }
  return frame;
}

Frame deinterlaced(Frame frame, Deinterlace mode) {
  frame.deinterlace = mode;
  frame.is_second_field = frame.is_second_field && mode == Deinterlace::field;
  bool& has_field_chroma = frame.format().colour.has_field_chroma;
  has_field_chroma = has_field_chroma && mode == Deinterlace::off;
  return frame;
}

std::optional<Frame> preceding_picture(const Frame& frame) {
  if (frame.is_second_field) {
    Frame first_field = frame;
    first_field.is_second_field = false;
    return first_field;
  }
  if (!frame.previous) {
    return std::nullopt;
  }
  Frame before = *frame.previous;
  if (frame.deinterlace != Deinterlace::off) {
    const auto alone = std::make_shared<Frame>(frame);
    alone->previous = alone->next = nullptr;
    before.next = alone;
    before.is_second_field = true;
  }
  return deinterlaced(std::move(before), frame.deinterlace);
}

}  // namespace blitlens
