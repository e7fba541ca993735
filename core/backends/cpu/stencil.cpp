// The CPU version of filters/kernels/pixel_context.h and stencil_tile.h. It runs the same stencil
// functions as the GPU backends.
#include <algorithm>
#include <cstdint>

#include <opencv2/core.hpp>

#include "core/backends/cpu/backend.hpp"
#include "core/backends/cpu/prelude.hpp"
#include "core/filters/shapes.hpp"

namespace blitlens::cpu {
namespace {
// A separate namespace keeps the stencils' names from clashing with others in this folder.
namespace stencil_code {

// NOLINTBEGIN(misc-unused-using-decls): available to every stencil
using std::max;
using std::min;
// NOLINTEND(misc-unused-using-decls)
using enum kernels::Stencil;

struct PixelContext {
  int x = 0;
  int y = 0;
  int width = 0;
  int height = 0;
  Plane<HostAddress> rows;
};

/// Mirrors an index at the border. Declared const so that the three channels can share one call.
[[gnu::const, gnu::cold, gnu::noinline]] int mirrored(int i, int length) {
  return cv::borderInterpolate(i, length, cv::BORDER_REFLECT_101);
}

int inside(int i, int length) {
  return i >= 0 && i < length ? i : mirrored(i, length);
}

float level_at(const PixelContext& here, int right, int down, int channel) {
  const std::uint8_t* row = here.rows.row(inside(here.y + down, here.height));
  return row[(inside(here.x + right, here.width) * rgba_pixel_bytes) + channel];
}

#include "core/filters/kernels/stencils.h"

template <int Number>
[[gnu::flatten]] void apply_stencil_rows(kernels::StencilValues values, HostPixels source,
                                         HostPixels target, cv::Range rows) {
  const auto [width, height] = source.size;
  for (int y = rows.start; y < rows.end; ++y) {
    const auto* in = reinterpret_cast<const cv::Vec4b*>(source.plane.row(y));
    auto* out = reinterpret_cast<cv::Vec4b*>(target.plane.row(y));
    for (int x = 0; x < width; ++x) {
      const auto level = [&](int channel) {
        const float exact =
            stencil_level(Number, {x, y, width, height, source.plane}, channel, values.at);
        // Clamp first, because a huge value would overflow in the rounding and turn black.
        return cv::saturate_cast<std::uint8_t>(std::min(exact, 255.0F));
      };
      out[x] = {level(0), level(1), level(2), in[x][3]};
    }
  }
}

}  // namespace stencil_code
}  // namespace

void Backend::apply(const ops::StencilKernel& stencil, const HostPixels& source,
                    const HostPixels& target, Stream& /*stream*/) {
  const auto apply_rows = kernels::pick<kernels::stencil_count>(
      stencil.number, [](auto number) { return &stencil_code::apply_stencil_rows<number()>; });
  cv::parallel_for_(cv::Range(0, source.size.height), [&](const cv::Range& rows) {
    apply_rows(stencil.values, source, target, rows);
  });
}

}  // namespace blitlens::cpu
