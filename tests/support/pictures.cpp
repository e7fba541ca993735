#include "tests/support/pictures.hpp"

#include <array>
#include <memory>
#include <random>

namespace blitlens::test {

Frame noise_frame(const PictureFormat& format, unsigned seed, std::size_t padding) {
  std::mt19937 random(seed);
  const PixelFormat& pixel = format.pixel;
  auto planes = std::make_shared<std::array<std::vector<std::uint8_t>, max_planes>>();
  HostPicture picture{format};
  for (int plane = 0; plane < pixel.plane_count(); ++plane) {
    const PlaneExtent extent = format.extent(plane);
    std::vector<std::uint8_t>& bytes = planes->at(plane);
    while (bytes.size() < ((extent.row_bytes + padding) * extent.rows) - padding) {
      const auto sample = (random() % (1U << pixel.depth)) << pixel.shift;
      for (int byte = 0; byte < pixel.sample_bytes(); ++byte) {
        bytes.push_back(static_cast<std::uint8_t>(sample >> (8 * byte)));
      }
    }
    picture.planes.at(plane) = {bytes.data(), extent.row_bytes + padding};
  }
  return {.picture = picture, .owner = planes, .presentation = {.number = seed}};
}

std::vector<std::uint8_t> samples_of(const Frame& frame) {
  std::vector<std::uint8_t> bytes(frame.format().bytes());
  copy_planes(std::get<HostPicture>(frame.picture),
              HostPicture::packed(frame.format(), bytes.data()));
  return bytes;
}

}  // namespace blitlens::test
