#include "core/backends/common/work.hpp"

#include <algorithm>

#include "core/image/region.hpp"

namespace blitlens {
namespace {

/// Grows a rectangle by `margin` within the source, and then to a grid. On that grid a window's
/// rows are as well aligned as the source's, and it starts on a chroma sample of the top field.
Rect grown_to_grid(const Rect& rect, int margin, Size source) {
  constexpr Size grid{32, 8};
  const int left = std::max(rect.x - margin, 0) / grid.width * grid.width;
  const int top = std::max(rect.y - margin, 0) / grid.height * grid.height;
  const int right = divide_up(rect.x + rect.size.width + margin, grid.width) * grid.width;
  const int bottom = divide_up(rect.y + rect.size.height + margin, grid.height) * grid.height;
  return {left, top, {std::min(right, source.width) - left, std::min(bottom, source.height) - top}};
}

Rect bounding_rect(const Rect& a, const Rect& b) {
  const int left = std::min(a.x, b.x);
  const int top = std::min(a.y, b.y);
  return {left,
          top,
          {std::max(a.x + a.size.width, b.x + b.size.width) - left,
           std::max(a.y + a.size.height, b.y + b.size.height) - top}};
}

}  // namespace

Rect window_for(const Operation& operation, const Rect& area, Size source) {
  const std::optional<int> reach = ops::reach_of(operation);
  return reach ? grown_to_grid(area, *reach, source) : Rect{.size = source};
}

WorkingFormat format_for_kernel(WorkingFormat input, const ops::UserKernel& kernel) {
  input.pixel = kernel.takes_floats ? rgba32f : rgba8;
  if (!kernel.takes_floats && input.colour.transfer != Transfer::sdr) {
    input.colour = {.range = Range::full};
    input.full_scale = 255;
  }
  return input;
}

Rect Work::in_source(const Rect& upright, Size source) const {
  const Rect whole = whole_picture.value_or(Rect{.size = source});
  const Rect stored = stored_rect(upright, orientation, whole.size);
  return {whole.x + stored.x, whole.y + stored.y, stored.size};
}

std::optional<Rect> Work::area_of(const Pass& pass, Size source) const {
  return pass.region ? clipped(in_source(*pass.region, source), source) : std::nullopt;
}

std::optional<Rect> Work::window_of_regions(Size source) const {
  std::optional<Rect> all;
  for (const Pass& pass : passes) {
    if (const std::optional<Rect> area = area_of(pass, source)) {
      const Rect window = window_for(pass.operation, *area, source);
      all = bounding_rect(all.value_or(window), window);
    } else if (pass.filters.count > 0) {
      return std::nullopt;
    }
  }
  constexpr int chroma_reach = 8;  // of the conversion, which interpolates chroma
  return all ? std::optional(grown_to_grid(*all, chroma_reach, source)) : std::nullopt;
}

bool Work::has_user_kernel() const {
  return std::ranges::any_of(passes, [](const Pass& pass) {
    return std::holds_alternative<ops::UserKernel>(pass.operation);
  });
}

bool Work::can_keep_yuv(const PictureFormat& source) const {
  // ICtCp that is kept is filtered as L'M'S'. A region must look as it does in the viewer's RGB.
  const bool is_ictcp = source.colour.matrix == Matrix::ictcp;
  return !source.has_field_chroma() && std::ranges::none_of(passes, [&](const Pass& pass) {
    const auto* kernel = std::get_if<ops::UserKernel>(&pass.operation);
    return (kernel != nullptr && !kernel->takes_floats) || (is_ictcp && pass.region) ||
           std::holds_alternative<ops::Sobel>(pass.operation) ||
           std::holds_alternative<ops::StencilKernel>(pass.operation);
  });
}

WorkingFormat Work::working_format(const PictureFormat& source) const {
  WorkingFormat format = working_format_for(source);
  if (returns_to_yuv || runs_in_floats) {
    format.pixel = rgba32f;
  }
  return format;
}

WorkingFormat Work::result_format(const PictureFormat& source) const {
  WorkingFormat format = working_format(source);
  for (const Pass& pass : passes) {
    if (const auto* kernel = std::get_if<ops::UserKernel>(&pass.operation);
        kernel != nullptr && !pass.region) {
      format = format_for_kernel(format, *kernel);
    }
  }
  return format;
}

}  // namespace blitlens
