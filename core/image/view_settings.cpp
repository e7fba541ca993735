#include "core/image/view_settings.hpp"

#include <algorithm>
#include <cmath>

#include "core/image/region.hpp"

namespace blitlens {
namespace {

Vector shape_of_pixel(const Presentation& presentation) {
  const double aspect = presentation.pixel_aspect.value();
  return presentation.orientation.transpose ? Vector{1, aspect} : Vector{aspect, 1};
}

/// Clips a span to a pane along one axis. Returns its start and length in device pixels.
std::pair<int, int> overlap_of(double start, double length, int pane_start, int pane_length) {
  const double first = std::max<double>(start, pane_start);
  const double end = std::min<double>(start + std::round(length), pane_start + pane_length);
  return {static_cast<int>(first), std::max(static_cast<int>(end - first), 1)};
}

}  // namespace

Placement::Placement(Size stored, const Presentation& presentation, const Rect& pane,
                     const Zoom& zoom, const std::optional<Rect>& crop)
    : orientation_(presentation.orientation),
      size_(presentation.orientation.upright(stored)),
      part_(clipped(crop.value_or(Rect{}), size_).value_or(Rect{.size = size_})),
      shape_(shape_of_pixel(presentation)),
      pane_(pane),
      scale_(zoom.scale.value_or(scale_to_fit())),
      centre_(clamped_zoom(zoom.centre, scale_).centre) {}

Vector Placement::corner() const {
  return {std::round(middle().x - (centre_.x * extent().x)),
          std::round(middle().y - (centre_.y * extent().y))};
}

Rect Placement::covered() const {
  const auto [x, width] = overlap_of(corner().x, extent().x, pane_.x, pane_.size.width);
  const auto [y, height] = overlap_of(corner().y, extent().y, pane_.y, pane_.size.height);
  return {x, y, {width, height}};
}

Rect Placement::pixels_drawn() const {
  const auto span = [](double start, int length, double pixel, int count) {
    const double border = 3 + (1 / pixel);
    const auto index = [&](double place) {
      return static_cast<int>(std::clamp<double>(place, 0, count - 1));
    };
    return std::pair(index((start / pixel) - border), index(((start + length) / pixel) + border));
  };
  const Rect area = covered();
  const Vector origin = to_screen({});
  const auto [left, right] = span(area.x - origin.x, area.size.width, pixel_size().x, size_.width);
  const auto [top, bottom] =
      span(area.y - origin.y, area.size.height, pixel_size().y, size_.height);
  const Size stored = orientation_.upright(size_);
  const Point a = orientation_.stored_point({left, top}, stored);
  const Point b = orientation_.stored_point({right, bottom}, stored);
  return {
      std::min(a.x, b.x), std::min(a.y, b.y), {std::abs(a.x - b.x) + 1, std::abs(a.y - b.y) + 1}};
}

Vector Placement::to_picture(Vector position) const {
  return {part_.x + ((position.x - corner().x) / pixel_size().x),
          part_.y + ((position.y - corner().y) / pixel_size().y)};
}

Vector Placement::to_screen(Vector place) const {
  return {corner().x + ((place.x - part_.x) * pixel_size().x),
          corner().y + ((place.y - part_.y) * pixel_size().y)};
}

std::optional<Point> Placement::pixel_at(Vector position) const {
  const Vector place = to_picture(position);
  const Point pixel{static_cast<int>(std::floor(place.x)), static_cast<int>(std::floor(place.y))};
  return part_.contains(pixel) ? std::optional(pixel) : std::nullopt;
}

Zoom Placement::scaled_to(double scale, Vector anchor) const {
  scale =
      std::clamp(scale, std::min(scale_to_fit() / 2, 1.0), std::max(scale_to_fit(), Zoom::most));
  const double anchor_weight = 1 - (scale_ / scale);
  return clamped_zoom({centre_.x + ((anchor.x - middle().x) / extent().x * anchor_weight),
                       centre_.y + ((anchor.y - middle().y) / extent().y * anchor_weight)},
                      scale);
}

Zoom Placement::moved_by(Vector shift) const {
  return clamped_zoom({centre_.x - (shift.x / extent().x), centre_.y - (shift.y / extent().y)},
                      scale_);
}

Vector Placement::extent() const {
  return {part_.size.width * pixel_size().x, part_.size.height * pixel_size().y};
}

Vector Placement::middle() const {
  return {pane_.x + (pane_.size.width / 2.0), pane_.y + (pane_.size.height / 2.0)};
}

double Placement::scale_to_fit() const {
  return std::min(pane_.size.width / (part_.size.width * shape_.x),
                  pane_.size.height / (part_.size.height * shape_.y));
}

Zoom Placement::clamped_zoom(Vector centre, double scale) const {
  if (scale <= scale_to_fit()) {
    return {scale};
  }
  return {scale, {std::clamp(centre.x, 0.0, 1.0), std::clamp(centre.y, 0.0, 1.0)}};
}

std::vector<Rect> panes_for(Comparison comparison, Size viewport) {
  if (comparison != Comparison::side_by_side) {
    return {{.size = viewport}};
  }
  constexpr int gap = 8;
  const Size half{std::max((viewport.width - gap) / 2, 1), viewport.height};
  return {{.size = half}, {viewport.width - half.width, 0, half}};
}

}  // namespace blitlens
