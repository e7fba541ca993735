// Runs the display kernel on single pixels.
#include "core/backends/cpu/displayed_colour.hpp"

#include <algorithm>

#include "core/backends/cpu/float_kernels.hpp"
#include "core/filters/float_call.hpp"

namespace blitlens {

Rgba displayed_colour(const WorkingFormat& format, const DisplaySettings& settings,
                      const std::array<double, 4>& pixel) {
  constexpr Size one{1, 1};
  std::array<float, 4> values{};
  std::ranges::transform(pixel, values.begin(),
                         [](double value) { return static_cast<float>(value); });
  Rgba shown{};
  cpu::run_items(float_call::copy(FloatImage::of(rgba32f, one), storage_of(rgba8),
                                  display_table(format, settings)),
                 {.source = HostPixels::packed({rgba32f, one},
                                               reinterpret_cast<std::uint8_t*>(values.data()))},
                 HostPixels::packed({rgba8, one}, shown.data()));
  return shown;
}

Rgba colormap_colour(Colormap map, double position) {
  return displayed_colour({grey32f, {}, 1}, {.colormap = map}, {position, position, position, 1});
}

}  // namespace blitlens
