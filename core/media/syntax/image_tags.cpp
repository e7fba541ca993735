#include "core/media/syntax/image_tags.hpp"

#include <algorithm>
#include <array>
#include <string_view>

extern "C" {
#include <libavutil/crc.h>
}

namespace blitlens {
namespace {

using ImageBytes = std::span<const std::uint8_t>;

/// The number in `count` bytes at `offset`, or 0 if they lie beyond the end.
std::size_t number_at(ImageBytes bytes, std::size_t offset, std::size_t count, bool is_big_endian) {
  std::size_t value = 0;
  for (std::size_t i = 0; i < count && offset + count <= bytes.size(); ++i) {
    value = (value << 8U) | bytes[offset + (is_big_endian ? i : count - 1 - i)];
  }
  return value;
}

bool has_text_at(ImageBytes bytes, std::size_t offset, std::string_view text) {
  return offset + text.size() <= bytes.size() &&
         std::ranges::equal(bytes.subspan(offset, text.size()), text);
}

/// The content of the first chunk of a type. Empty if there is none.
ImageBytes png_chunk(ImageBytes image, std::string_view type) {
  constexpr std::size_t framing = 12;  // length, type and checksum
  for (std::size_t at = 8; at + framing <= image.size() && !has_text_at(image, at + 4, "IEND");) {
    const std::size_t length = std::min(number_at(image, at, 4, true), image.size() - at - framing);
    if (has_text_at(image, at + 4, type)) {
      return image.subspan(at + 8, length);
    }
    at += length + framing;
  }
  return {};
}

ImageBytes webp_chunk(ImageBytes image, std::string_view type) {
  for (std::size_t at = 12; at + 8 <= image.size();) {
    const std::size_t length = std::min(number_at(image, at + 4, 4, false), image.size() - at - 8);
    if (has_text_at(image, at, type)) {
      return image.subspan(at + 8, length);
    }
    at += 8 + length + (length % 2);
  }
  return {};
}

std::optional<Orientation> orientation_in_exif(ImageBytes exif) {
  if (has_text_at(exif, 0, {"Exif\0\0", 6})) {  // JPEG's prefix, which some writers keep
    exif = exif.subspan(6);
  }
  constexpr std::size_t orientation_tag = 274;
  constexpr std::size_t entry_bytes = 12;
  const bool is_big_endian = has_text_at(exif, 0, "MM");
  const std::size_t directory = number_at(exif, 4, 4, is_big_endian);
  for (std::size_t i = 0; i < number_at(exif, directory, 2, is_big_endian); ++i) {
    const std::size_t entry = directory + 2 + (i * entry_bytes);
    if (number_at(exif, entry, 2, is_big_endian) == orientation_tag) {
      return exif_orientation(static_cast<int>(number_at(exif, entry + 8, 2, is_big_endian)));
    }
  }
  return std::nullopt;
}

void append_png_chunk(std::vector<std::uint8_t>& image, std::string_view type, ImageBytes content) {
  const auto append_number = [&](std::size_t value) {
    for (const unsigned shift : {24U, 16U, 8U, 0U}) {
      image.push_back(static_cast<std::uint8_t>(value >> shift));
    }
  };
  append_number(content.size());
  const std::size_t start = image.size();
  image.insert(image.end(), type.begin(), type.end());
  image.insert(image.end(), content.begin(), content.end());
  append_number(
      ~av_crc(av_crc_get_table(AV_CRC_32_IEEE_LE), ~0U, &image[start], image.size() - start));
}

}  // namespace

Orientation exif_orientation(int value) {
  if (value < 2 || value > 8) {
    return {};
  }
  const int flips = (value - 1) % 4;
  return {.transpose = value > 4, .flip_x = flips == 1 || flips == 2, .flip_y = flips >= 2};
}

ImageTags png_tags(ImageBytes image) {
  ImageTags tags{orientation_in_exif(png_chunk(image, "eXIf"))};
  if (const ImageBytes codes = png_chunk(image, "cICP"); codes.size() == 4) {
    tags.codes = {codes[0], codes[1], codes[2]};
  }
  return tags;
}

ImageTags webp_tags(ImageBytes image) {
  return {.orientation = orientation_in_exif(webp_chunk(image, "EXIF")),
          .is_animated = !webp_chunk(image, "ANMF").empty()};
}

std::vector<std::uint8_t> png_with_palette(ImageBytes image) {
  constexpr std::size_t depth_field = 8;
  constexpr std::size_t colour_type_field = 9;
  const ImageBytes header = png_chunk(image, "IHDR");
  if (header.size() != 13 || header[depth_field] == 0 || header[depth_field] >= 8 ||
      header[colour_type_field] != 0) {
    return {};
  }
  const ImageBytes key = png_chunk(image, "tRNS");
  if (key.size() != 2 || key.data() < header.data()) {
    return {};
  }
  const unsigned white = (1U << header[depth_field]) - 1;
  std::vector<std::uint8_t> palette;
  std::vector<std::uint8_t> alpha;
  for (unsigned level = 0; level <= white; ++level) {
    palette.insert(palette.end(), 3, static_cast<std::uint8_t>(level * 255 / white));
    alpha.push_back(level == (key[1] & white) ? 0 : 255);
  }
  std::vector<std::uint8_t> new_header(header.begin(), header.end());
  new_header[colour_type_field] = 3;

  // A chunk's content has 8 bytes before it and 4 after it.
  std::vector<std::uint8_t> rewritten(image.data(), header.data() - 8);
  append_png_chunk(rewritten, "IHDR", new_header);
  rewritten.insert(rewritten.end(), header.data() + header.size() + 4, key.data() - 8);
  append_png_chunk(rewritten, "PLTE", palette);
  append_png_chunk(rewritten, "tRNS", alpha);
  rewritten.insert(rewritten.end(), key.data() + key.size() + 4, image.data() + image.size());
  return rewritten;
}

}  // namespace blitlens
