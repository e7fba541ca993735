#include "core/filters/point_op.hpp"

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

PointOp::PointOp(Steps steps) : steps_(std::make_shared<Steps>(std::move(steps))) {}

PointOp PointOp::grayscale() {
  return levels({.saturation = 0});
}

PointOp PointOp::invert() {
  return PointOp({tabulate([](int level) { return 255 - level; })});
}

PointOp PointOp::threshold(int level, int maximum, Threshold type) {
  return PointOp({tabulate([&](int given) {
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

PointOp PointOp::levels(const Levels& levels) {
  ColourStep step = tabulate(
      [&](int level) {
        const double stretched = ((level - 127.5) * levels.contrast) + 127.5 + levels.brightness;
        return 255 * std::pow(std::max(stretched / 255, 0.0), 1 / levels.gamma);
      },
      mixing_for(levels.saturation));
  step.saturation =
      static_cast<int>(std::lround(std::ldexp(levels.saturation, kernels::saturation_bits)));
  return PointOp({step});
}

PointOp PointOp::difference(double gain) {
  return PointOp({tabulate([&](int distance) { return gain * distance; }, kernels::subtracting)});
}

std::optional<PointOp> PointOp::followed_by(const PointOp& next) const {
  Steps both = steps_ ? *steps_ : Steps{};
  for (const ColourStep& step : next.steps()) {
    // A lookup table treats all channels alike, so a grey image stays grey, and later saturation
    // steps reduce to their tables.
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
  return both.empty() ? PointOp() : PointOp(std::move(both));
}

std::span<const ColourStep> PointOp::steps() const {
  return steps_ ? *steps_ : std::span<const ColourStep>();
}

bool PointOp::needs_previous() const {
  return std::ranges::count(steps(), kernels::subtracting, &ColourStep::mixing) > 0;
}

bool has_identity_table(const ColourStep& step) {
  return std::ranges::equal(step.table, std::views::iota(0, level_count));
}

}  // namespace blitlens::ops
