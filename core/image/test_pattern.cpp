#include "core/image/test_pattern.hpp"

#include <cstdint>
#include <memory>

#include "core/image/mat.hpp"

namespace blitlens {

Frame make_test_pattern(const PictureFormat& format, unsigned seed) {
  const PixelFormat& pixel = format.pixel;
  const auto count = static_cast<int>(format.bytes()) / pixel.sample_bytes();
  auto samples = std::make_shared<cv::Mat>(1, count, cv_depth(pixel));
  cv::RNG(seed).fill(*samples, cv::RNG::UNIFORM, 0, pixel.is_float ? 1 : 1 << pixel.depth);
  if (pixel.shift > 0) {
    *samples *= 1 << pixel.shift;
  }
  return {.picture = HostPicture::packed(format, samples->data), .owner = samples};
}

}  // namespace blitlens
