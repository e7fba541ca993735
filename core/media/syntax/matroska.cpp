#include "core/media/syntax/matroska.hpp"

#include <algorithm>
#include <bit>
#include <map>

#include "core/media/io/ffmpeg.hpp"
#include "core/media/syntax/bit_reader.hpp"

namespace blitlens::matroska {
namespace {

enum Id : std::uint32_t {
  ebml = 0x1A45DFA3,
  segment = 0x18538067,
  cluster = 0x1F43B675,
  tracks = 0x1654AE6B,
  video = 0xE0,
  pixel_width = 0xB0,
  pixel_height = 0xBA,
  crop_bottom = 0x54AA,
  crop_top = 0x54BB,
  crop_left = 0x54CC,
  crop_right = 0x54DD,
  display_width = 0x54B0,
  display_height = 0x54BA,
  display_unit = 0x54B2,
};

struct Element {
  std::uint32_t id = 0;
  std::int64_t begin = 0;  ///< the byte offset of the element's content
  std::int64_t end = 0;    ///< the end of the file, if the element's size is unknown
};

std::optional<Element> element_at(const FileBytes& file, std::int64_t offset) {
  const std::vector<std::uint8_t> bytes = file.bytes_at(offset, 12);
  const auto length_at = [&](std::size_t at) -> std::size_t {
    return at < bytes.size() ? std::countl_zero(bytes[at]) + 1 : bytes.size() + 1;
  };
  const std::size_t id_bytes = length_at(0);
  const std::size_t size_bytes = length_at(id_bytes);
  if (id_bytes > 4 || size_bytes > 8 || id_bytes + size_bytes > bytes.size()) {
    return std::nullopt;
  }
  BitReader fields(bytes);
  Element element{fields.read(static_cast<unsigned>(id_bytes * 8)),
                  offset + static_cast<std::int64_t>(id_bytes + size_bytes)};
  fields.skip(size_bytes);
  std::int64_t size = 0;
  for (std::size_t i = 0; i < size_bytes; ++i) {
    size = (size * 128) + fields.read(7);
  }
  const bool is_unknown = size == (std::int64_t{1} << (7 * size_bytes)) - 1;
  element.end = is_unknown ? file.size() : element.begin + size;
  return element;
}

/// The element's children, up to the first cluster, where the frames begin.
std::vector<Element> children_of(const FileBytes& file, const Element& parent) {
  constexpr std::size_t most = 4096;
  std::vector<Element> children;
  for (std::int64_t at = parent.begin; at < parent.end && children.size() < most;) {
    const std::optional<Element> child = element_at(file, at);
    if (!child || child->id == cluster) {
      break;
    }
    at = children.emplace_back(*child).end;
  }
  return children;
}

std::optional<Element> child_of(const FileBytes& file, const std::optional<Element>& parent,
                                Id id) {
  const std::vector<Element> children =
      parent ? children_of(file, *parent) : std::vector<Element>();
  const auto found = std::ranges::find(children, id, &Element::id);
  return found != children.end() ? std::optional(*found) : std::nullopt;
}

std::optional<Element> segment_at(const FileBytes& file, std::int64_t start) {
  const std::optional<Element> header = element_at(file, start);
  const auto body = header && header->id == ebml ? element_at(file, header->end) : std::nullopt;
  return body && body->id == segment ? body : std::nullopt;
}

std::optional<Crop> crop_in(const FileBytes& file, const Element& settings) {
  std::map<std::uint32_t, int> values;
  for (const Element& child : children_of(file, settings)) {
    std::int64_t value = 0;
    for (const std::uint8_t byte :
         file.bytes_at(child.begin, std::clamp<std::int64_t>(child.end - child.begin, 0, 8))) {
      value = std::min<std::int64_t>((value * 256) + byte, 1 << 24);
    }
    values[child.id] = static_cast<int>(value);
  }
  const Size whole{values[pixel_width], values[pixel_height]};
  const Size kept{whole.width - values[crop_left] - values[crop_right],
                  whole.height - values[crop_top] - values[crop_bottom]};
  std::optional<Crop> crop = Crop::of(whole, {values[crop_left], values[crop_top], kept});

  // The display size should describe the cropped picture. Tools that add a crop often leave the
  // display size unchanged, and then the pixel aspect ratio is that of the uncropped picture.
  constexpr int unknown_unit = 4;
  const Size shown{values[display_width], values[display_height]};
  if (crop && shown.area() > 0 && values[display_unit] != unknown_unit) {
    const bool is_left_over = shown.height == whole.height && kept.height != whole.height;
    const Size pixels = is_left_over || shown == whole ? whole : kept;
    Ratio& aspect = crop->pixel_aspect.emplace();
    av_reduce(&aspect.numerator, &aspect.denominator, std::int64_t{shown.width} * pixels.height,
              std::int64_t{shown.height} * pixels.width, 1 << 16);
  }
  return crop;
}

}  // namespace

std::optional<std::int64_t> next_file(const FileBytes& file, std::int64_t start) {
  const std::optional<Element> own = segment_at(file, start);
  return own && segment_at(file, own->end) ? std::optional(own->end) : std::nullopt;
}

std::optional<Crop> crop_of(const FileBytes& file, std::int64_t start, int rank) {
  const std::optional<Element> list = child_of(file, segment_at(file, start), tracks);
  for (const Element& track : list ? children_of(file, *list) : std::vector<Element>()) {
    if (const std::optional<Element> settings = child_of(file, track, video)) {
      if (rank == 0) {
        return crop_in(file, *settings);
      }
      --rank;
    }
  }
  return std::nullopt;
}

}  // namespace blitlens::matroska
