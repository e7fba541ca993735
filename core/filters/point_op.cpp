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

float fraction_of_255(double level) {
  return static_cast<float>(level / 255);
}

kernels::Mixing mixing_for(double saturation) {
  if (saturation == 0) {
    return kernels::greying;
  }
  return saturation == 1 ? kernels::no_mixing : kernels::saturating;
}

}  // namespace

PointOp::PointOp(Steps steps, FloatSteps float_steps)
    : steps_(std::make_shared<Steps>(std::move(steps))),
      float_steps_(std::make_shared<FloatSteps>(std::move(float_steps))) {}

PointOp PointOp::grayscale() {
  return levels({.saturation = 0});
}

PointOp PointOp::invert() {
  return PointOp({tabulate([](int level) { return 255 - level; })}, {{kernels::inverting}});
}

PointOp PointOp::threshold(double level, double maximum, Threshold type) {
  const ColourStep step = tabulate([&](double given) -> double {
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
  });
  return PointOp({step}, {{.kind = kernels::thresholding,
                           .threshold_type = static_cast<int>(type),
                           .level = fraction_of_255(level),
                           .maximum = fraction_of_255(maximum)}});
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
  return PointOp({step},
                 {{.kind = kernels::levelling,
                   .gain = static_cast<float>(levels.contrast),
                   .offset = fraction_of_255((127.5 * (1 - levels.contrast)) + levels.brightness),
                   .exponent = static_cast<float>(1 / levels.gamma),
                   .saturation = static_cast<float>(levels.saturation)}});
}

PointOp PointOp::difference(double gain) {
  return PointOp({tabulate([&](int distance) { return gain * distance; }, kernels::subtracting)},
                 {{kernels::differencing, static_cast<float>(gain)}});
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
  FloatSteps each = float_steps_ ? *float_steps_ : FloatSteps{};
  each.insert(each.end(), next.float_steps().begin(), next.float_steps().end());
  return both.empty() ? PointOp() : PointOp(std::move(both), std::move(each));
}

std::span<const ColourStep> PointOp::steps() const {
  return steps_ ? *steps_ : std::span<const ColourStep>();
}

std::span<const kernels::FloatStep> PointOp::float_steps() const {
  return float_steps_ ? *float_steps_ : std::span<const kernels::FloatStep>();
}

bool PointOp::needs_previous() const {
  return std::ranges::count(steps(), kernels::subtracting, &ColourStep::mixing) > 0;
}

bool has_identity_table(const ColourStep& step) {
  return std::ranges::equal(step.table, std::views::iota(0, level_count));
}

}  // namespace blitlens::ops
