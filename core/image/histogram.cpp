#include "core/image/histogram.hpp"

#include <algorithm>
#include <cmath>

namespace blitlens {

Histogram::Figures Histogram::all_figures() const {
  if (figures) {
    return *figures;
  }
  Figures counted;
  for (std::size_t level = 0; level < change.size(); ++level) {
    const double value = static_cast<double>(level) / 255;
    for (std::size_t index = 0; Channel & channel : counted.channels) {
      if (const std::uint32_t count = rgb.at(index).at(level); count > 0) {
        channel = {std::min(channel.minimum, value), value, channel.sum + (value * count),
                   channel.finite_count + count};
      }
      ++index;
    }
    if (const std::uint32_t count = change.at(level); count > 0) {
      counted.squared_change += value * value * count;
      counted.changed_count += count;
      counted.largest_change = value;
    }
  }
  return counted;
}

std::optional<double> Histogram::psnr() const {
  const Figures all = all_figures();
  if (all.squared_change == 0) {
    return std::nullopt;
  }
  return 10 * std::log10(all.changed_count / all.squared_change);
}

}  // namespace blitlens
