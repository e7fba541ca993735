#include "core/compare/pair_meter.hpp"

#include <memory>
#include <utility>
#include <vector>

namespace blitlens {

const CommonFormat& PairMeter::common_format_of(const Frame& a, const Frame& b) {
  const auto traits_of = [](const Frame& frame) {
    return Traits{frame.format(), frame.presentation.orientation, frame.presentation.pixel_aspect,
                  frame.coding.codes, frame.coding.pixel_format};
  };
  if (const std::array traits{traits_of(a), traits_of(b)}; traits != traits_) {
    common_ = common_format(overridden(a, colour_), overridden(b, colour_));
    traits_ = traits;
  }
  return common_;
}

Metrics PairMeter::measure(const Frame& a, const Frame& b) {
  common_format_of(a, b);
  Frame pair = in_common_format(a, 0);
  pair.reference = std::make_shared<Frame>(in_common_format(b, 1));
  Metrics metrics = *processor_.analyse(pair, {Analysis::metrics}, cores_).metrics;
  // RGB that was repacked to RGBA has an alpha that must not count in the average.
  std::erase_if(metrics.components, [&](const Metrics::Component& component) {
    return component.name == 'a' && !common_.planes.ends_with('a');
  });
  return metrics;
}

LumaThumbnail PairMeter::thumbnail(const Frame& frame) {
  return *processor_.analyse(overridden(frame, colour_), {Analysis::thumbnail}, cores_).thumbnail;
}

Frame PairMeter::in_common_format(Frame frame, std::size_t side) {
  const auto& [source, conversion] = common_.sides.at(side);
  frame.format() = source;
  if (!conversion) {
    return frame;
  }
  Frame& converted = converted_.at(side);
  if (!converted.owner || converted.format() != conversion->target) {
    converted = {};  // first, so that the device never holds both
    converted = processor_.backend().allocate(processor_.backends(), conversion->target);
  }
  processor_.render(
      frame, {.turn = conversion->turn,
              .size = conversion->target.size,
              .target = converted.picture,
              .display = conversion->is_as_shown ? std::optional(DisplaySettings{}) : std::nullopt,
              .precision = conversion->precision});
  return converted;
}

}  // namespace blitlens
