#include "core/image/histogram.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

namespace blitlens {

std::optional<double> Histogram::psnr() const {
  double samples = 0;
  double squared_error = 0;
  for (double levels = 0; const std::uint32_t count : change) {
    samples += count;
    squared_error += levels * levels * count;
    ++levels;
  }
  if (squared_error == 0) {
    return std::nullopt;
  }
  return 10 * std::log10(255 * 255 * samples / squared_error);
}

int Histogram::largest_change() const {
  int levels = 255;
  while (levels > 0 && change.at(levels) == 0) {
    --levels;
  }
  return levels;
}

Histogram& Histogram::operator+=(const Histogram& other) {
  const auto add = [](Counts& sum, const Counts& more) {
    std::ranges::transform(sum, more, sum.begin(), std::plus{});
  };
  for (std::size_t channel = 0; channel < rgb.size(); ++channel) {
    add(rgb.at(channel), other.rgb.at(channel));
  }
  add(change, other.change);
  return *this;
}

}  // namespace blitlens
