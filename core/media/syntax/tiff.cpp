#include "core/media/syntax/tiff.hpp"

namespace blitlens::tiff {

std::vector<unsigned> tags_in(std::span<const std::uint8_t> file) {
  const auto number_at = [&](std::size_t offset, std::size_t bytes) {
    unsigned value = 0;
    for (std::size_t i = 0; i < bytes && offset + bytes <= file.size(); ++i) {
      const bool is_big_endian = file[0] == 'M';
      value = (value << 8U) | file[offset + (is_big_endian ? i : bytes - 1 - i)];
    }
    return value;
  };
  constexpr std::size_t entry_bytes = 12;
  const std::size_t directory = number_at(4, 4);
  std::vector<unsigned> tags(number_at(directory, 2));
  for (std::size_t entry = 0; entry < tags.size(); ++entry) {
    tags[entry] = number_at(directory + 2 + (entry * entry_bytes), 2);
  }
  return tags;
}

}  // namespace blitlens::tiff
