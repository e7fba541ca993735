#include "core/filters/recolour.hpp"

#include <algorithm>
#include <cmath>
#include <ranges>
#include <utility>

namespace blitlens::ops {
namespace {

using kernels::ColourStep;

constexpr int level_count = 256;

ColourStep tabulate(const auto& level_for, kernels::Mixing mixing = kernels::no_mixing) {
  ColourStep step{.mixing = mixing};
  for (int level = 0; level < level_count; ++level) {
    step.table[level] =
        static_cast<std::uint8_t>(std::lround(std::clamp<double>(level_for(level), 0, 255)));
  }
  return step;
}

kernels::Mixing mixing_for(double saturation) {
  if (saturation == 0) {
    return kernels::greying;
  }
  return saturation == 1 ? kernels::no_mixing : kernels::saturating;
}

}  // namespace

Recolour::Recolour(Steps steps) : steps_(std::make_shared<Steps>(std::move(steps))) {}

Recolour Recolour::grayscale() {
  return levels({.saturation = 0});
}

Recolour Recolour::invert() {
  return Recolour({tabulate([](int level) { return 255 - level; })});
}

Recolour Recolour::threshold(int level, int maximum, Threshold type) {
  return Recolour({tabulate([&](int given) {
    const bool is_above = given > level;
    switch (type) {
      case Threshold::binary:
        return is_above ? maximum : 0;
      case Threshold::binary_inv:
        return is_above ? 0 : maximum;
      case Threshold::trunc:
        return std::min(given, level);
      case Threshold::tozero:
        return is_above ? given : 0;
      default:
        return is_above ? 0 : given;
    }
  })});
}

Recolour Recolour::levels(const Levels& levels) {
  ColourStep step = tabulate(
      [&](int level) {
        const double stretched = ((level - 127.5) * levels.contrast) + 127.5 + levels.brightness;
        return 255 * std::pow(std::max(stretched / 255, 0.0), 1 / levels.gamma);
      },
      mixing_for(levels.saturation));
  step.saturation =
      static_cast<int>(std::lround(std::ldexp(levels.saturation, kernels::saturation_bits)));
  return Recolour({step});
}

Recolour Recolour::difference(double gain) {
  return Recolour({tabulate([&](int distance) { return gain * distance; }, kernels::subtracting)});
}

std::optional<Recolour> Recolour::followed_by(const Recolour& next) const {
  Steps both = steps_ ? *steps_ : Steps{};
  for (const ColourStep& step : next.steps()) {
    // A table treats the channels alike, so grey stays grey, and has no saturation to change.
    const bool is_grey = std::ranges::count(both, kernels::greying, &ColourStep::mixing) > 0;
    const bool is_only_a_table =
        step.mixing == kernels::no_mixing || (is_grey && step.mixing != kernels::subtracting);
    if (is_only_a_table && !both.empty()) {
      for (unsigned char& level : both.back().table) {
        level = step.table[level];
      }
    } else {
      both.push_back(step);
    }
  }
  if (both.size() > kernels::most_colour_steps) {
    return std::nullopt;
  }
  return both.empty() ? Recolour() : Recolour(std::move(both));
}

std::span<const ColourStep> Recolour::steps() const {
  return steps_ ? *steps_ : std::span<const ColourStep>();
}

bool Recolour::looks_back() const {
  return std::ranges::count(steps(), kernels::subtracting, &ColourStep::mixing) > 0;
}

bool keeps_levels(const ColourStep& step) {
  return std::ranges::equal(step.table, std::views::iota(0, level_count));
}

}  // namespace blitlens::ops
