#include "core/image/histogram.hpp"

#include <algorithm>

#include "core/image/metrics.hpp"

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
  return all.changed_count > 0 ? psnr_of(all.squared_change / all.changed_count) : std::nullopt;
}

}  // namespace blitlens
