#include "tests/support/pictures.hpp"

#include <array>
#include <bit>
#include <memory>
#include <random>

#include "core/backends/cuda/services.hpp"

namespace blitlens::test {
namespace {

std::uint32_t random_sample(const PixelFormat& pixel, std::mt19937& random) {
  if (!pixel.is_float) {
    return static_cast<std::uint32_t>(random() % (1U << pixel.depth)) << pixel.shift;
  }
  __extension__ using Half = _Float16;
  const float value = std::uniform_real_distribution(-0.5F, 1.5F)(random);
  return pixel.depth == 32 ? std::bit_cast<std::uint32_t>(value)
                           : std::bit_cast<std::uint16_t>(static_cast<Half>(value));
}

}  // namespace

Frame noise_frame(const PictureFormat& format, unsigned seed, std::size_t padding) {
  std::mt19937 random(seed);
  const PixelFormat& pixel = format.pixel;
  auto planes = std::make_shared<std::array<std::vector<std::uint8_t>, max_planes>>();
  HostPicture picture{format};
  for (int plane = 0; plane < pixel.plane_count(); ++plane) {
    const PlaneExtent extent = format.extent(plane);
    std::vector<std::uint8_t>& bytes = planes->at(plane);
    while (bytes.size() < ((extent.row_bytes + padding) * extent.rows) - padding) {
      const std::uint32_t sample = random_sample(pixel, random);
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

std::vector<std::uint8_t> samples_on_host(const Frame& frame, Backends& backends) {
  Recorder unused;
  return samples_of(frame.memory() == Memory::cuda ? cuda::download(backends, frame, unused)
                                                   : frame);
}

}  // namespace blitlens::test
