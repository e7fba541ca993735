#include "core/race/verification.hpp"

#include <algorithm>
#include <variant>
#include <vector>

#include "core/backends/cpu/services.hpp"
#include "core/image/mat.hpp"
#include "core/image/value_range.hpp"

namespace blitlens {
namespace {

/// A texture's values, and what they stand for.
struct Rendered {
  cv::Mat values;
  WorkingFormat format;

  HostPicture picture() const { return as_picture(values, format.at({values.cols, values.rows})); }
  /// The stored value of one level.
  double level() const {
    if (!format.pixel.is_float) {
      return std::max(1 / to_source_values(format), 1.0);
    }
    const ValueRange range = finite_range(values, format).value_or(ValueRange{});
    return 1e-5 * std::max({format.full_scale, -range.low, range.high}) / format.full_scale;
  }
};

Rendered read(const Swapchain::Shown& shown) {
  return {shown.texture.read_values(), shown.metadata.result};
}

Rendered read_newest(Pipeline& pipeline) {
  pipeline.publish_by(never);
  Rendered newest;
  pipeline.swapchain().show([&](const Swapchain::Shown& shown) { newest = read(shown); });
  pipeline.collect();
  return newest;
}

Rendered render_alone(Pipeline& pipeline, const Frame& frame) {
  pipeline.render(frame);
  return read_newest(pipeline);
}

cv::Mat convert_on_cpu(const Frame& frame, Backends& backends) {
  return cpu::process(std::get<HostPicture>(on_host(frame, backends).picture));
}

/// `before` is the filter's input for the previous frame. Empty if there is nothing to compare
/// with.
cv::Mat filter_on_cpu(const Filter& filter, const Rendered& input, const Rendered& before,
                      Orientation orientation) {
  if (filter.kind() == nullptr) {
    return {};
  }
  const HostPicture previous = before.values.empty() ? input.picture() : before.picture();
  return cpu::process(input.picture(), {filter}, filter.needs_previous() ? &previous : nullptr,
                      orientation);
}

}  // namespace

std::string PixelError::describe() const {
  return fmt::format("wrong pixels: after {}, pixel {},{} is {} levels from the CPU's", step,
                     worst.x, worst.y, worst.levels);
}

void PixelError::include(const PixelError& other) {
  if (other.worst.levels > worst.levels) {
    *this = other;
  }
}

PixelError check_newest(Pipeline& pipeline, const Settings& settings, const Frame& frame) {
  const Rendered newest = read_newest(pipeline);
  cv::Mat expected = convert_on_cpu(frame, pipeline.backends());
  std::string_view step = "convert";
  PixelError error;
  double level_of_input = 0;
  const auto check = [&](const Rendered& actual) {
    const double level = actual.level();
    if (!expected.empty()) {
      error.include(
          {largest_difference(actual.values, expected, std::max(level, level_of_input)), step});
    }
    level_of_input = level;
  };

  Settings so_far = settings;
  so_far.filters.clear();
  for (const Filter& filter : settings.filters) {
    pipeline.configure(so_far);
    const Rendered input = render_alone(pipeline, frame);
    check(input);
    Rendered before;
    if (filter.needs_previous() && frame.previous &&
        frame.previous->format().size == frame.format().size) {
      before = render_alone(pipeline, *frame.previous);
    }
    expected =
        filter_on_cpu(filter, input, before.values.type() == input.values.type() ? before : input,
                      frame.presentation.orientation);
    step = filter.name();
    so_far.filters.push_back(filter);
  }
  check(newest);
  pipeline.configure(settings);
  return error;
}

PixelError check_overlapping(Pipeline& pipeline, std::span<const Frame> frames) {
  read_newest(pipeline);  // consume any earlier frame, so that only `frames` count as new
  // The images are compared afterwards, since copying a frame to the host would leave the device
  // idle.
  std::vector<Rendered> shown;
  const auto keep_if_new = [&](const Swapchain::Shown& showing) {
    if (showing.is_new) {
      shown.push_back(read(showing));
    }
  };
  for (const Frame& frame : frames) {
    pipeline.submit(frame);
    pipeline.swapchain().show(keep_if_new);
  }
  pipeline.finish();
  pipeline.swapchain().show(keep_if_new);

  PixelError error;
  for (std::size_t i = 0; i < frames.size(); ++i) {
    error.include(
        {largest_difference(shown.at(i).values, convert_on_cpu(frames[i], pipeline.backends()),
                            shown.at(i).level()),
         "convert"});
  }
  return error;
}

}  // namespace blitlens
