#include "core/image/metrics.hpp"

#include <cmath>

namespace blitlens {

std::optional<double> psnr_of(double mean_squared_error) {
  if (mean_squared_error == 0) {
    return std::nullopt;
  }
  return 10 * std::log10(1 / mean_squared_error);
}

double Metrics::mean_squared_error() const {
  double sum = 0;
  double samples = 0;
  for (const Component& component : components) {
    sum += component.mean_squared_error * static_cast<double>(component.samples);
    samples += static_cast<double>(component.samples);
  }
  return samples > 0 ? sum / samples : 0;
}

std::optional<double> Metrics::ssim() const {
  double sum = 0;
  double samples = 0;
  for (const Component& component : components) {
    if (component.ssim) {
      sum += *component.ssim * static_cast<double>(component.samples);
      samples += static_cast<double>(component.samples);
    }
  }
  return samples > 0 ? std::optional(sum / samples) : std::nullopt;
}

bool has_same_samples(const PictureFormat& one, const PictureFormat& other) {
  const PixelFormat& a = one.pixel;
  const PixelFormat& b = other.pixel;
  return one.size == other.size && a.is_rgb() == b.is_rgb() && a.is_float == b.is_float &&
         (a.subsampling == b.subsampling || !a.has_chroma() || !b.has_chroma());
}

}  // namespace blitlens
