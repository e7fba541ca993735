#include "ui/widget/annotation_layout.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace blitlens::ui {
namespace {

QRect device_rect(const Rect& rect) {
  return {rect.x, rect.y, rect.size.width, rect.size.height};
}

/// Rounds a span to whole pixels, and keeps its ends near the `first` to `last` that are in sight.
std::pair<int, int> pixels_between(double a, double b, int first, int last) {
  constexpr double beyond_any_line = 64;
  const auto edge = [&](double place) {
    return static_cast<int>(
        std::floor(std::clamp(place, first - beyond_any_line, last + beyond_any_line) + 0.5));
  };
  const int start = edge(std::min(a, b));
  return {start, std::max(edge(std::max(a, b)) - start, 1)};
}

}  // namespace

AnnotationLayout::AnnotationLayout(const Placement& placement, const Rect& pane, Size stored,
                                   Orientation orientation, const std::vector<QRect>& panels)
    : placement_(placement),
      pane_(device_rect(pane)),
      covered_(device_rect(placement.covered())),
      upright_(orientation.upright(stored)),
      orientation_(orientation),
      panels_(panels),
      taken_(panels) {}

std::optional<QRect> AnnotationLayout::area_of(const cv::Rect2f& box) const {
  const Vector start{box.x, box.y};
  const Vector end{start.x + box.width, start.y + box.height};
  if (!std::isfinite(end.x) || !std::isfinite(end.y)) {
    return std::nullopt;
  }
  const Vector a = to_screen(start);
  const Vector b = to_screen(end);
  const auto [x, width] = pixels_between(a.x, b.x, covered_.left(), covered_.right());
  const auto [y, height] = pixels_between(a.y, b.y, covered_.top(), covered_.bottom());
  const QRect area(x, y, width, height);
  return area.intersects(covered_) ? std::optional(area) : std::nullopt;
}

std::optional<QPoint> AnnotationLayout::position_of(cv::Point2f point) const {
  const Vector place = to_screen({point.x + 0.5, point.y + 0.5});
  // Rounding may leave the last pixels of a reduced picture just outside. NaN fails these tests.
  const bool is_in_sight = place.x >= covered_.left() && place.x <= covered_.right() + 1.5 &&
                           place.y >= covered_.top() && place.y <= covered_.bottom() + 1.5;
  if (!is_in_sight) {
    return std::nullopt;
  }
  return QPoint(static_cast<int>(place.x), static_cast<int>(place.y));
}

std::optional<QRect> AnnotationLayout::place_label_on_box(QSize label, const QRect& box) {
  const QRect seen = box & covered_;
  const int left = seen.left();
  const int right = std::max(left, seen.right() + 1 - label.width());
  const int above = seen.top() - label.height();
  const int below = seen.bottom() + 1;
  int inside = seen.top();
  for (const QRect& panel : panels_) {
    if (panel.intersects({QPoint(left, inside), label}) && panel.bottom() < below) {
      inside = panel.bottom() + 1;
    }
  }
  return take_first_free(label, {{left, above},
                                 {left, inside},
                                 {right, above},
                                 {left, below},
                                 {left, below - label.height()}});
}

std::optional<QRect> AnnotationLayout::place_label_beside(QSize label, const QRect& dot) {
  const int right = dot.right() + 2;
  const int left = dot.left() - 1 - label.width();
  const int middle = dot.center().y() - (label.height() / 2);
  const int centre = dot.center().x() - (label.width() / 2);
  const bool fits_right = right + label.width() <= pane_.right() + 1;
  return take_first_free(label, {{fits_right ? right : left, middle},
                                 {left >= pane_.left() ? left : right, middle},
                                 {centre, dot.top() - 1 - label.height()},
                                 {centre, dot.bottom() + 2}});
}

Vector AnnotationLayout::to_screen(Vector stored) const {
  const Vector turned = orientation_.transpose ? Vector{stored.y, stored.x} : stored;
  return placement_.to_screen({orientation_.flip_x ? upright_.width - turned.x : turned.x,
                               orientation_.flip_y ? upright_.height - turned.y : turned.y});
}

std::optional<QRect> AnnotationLayout::take_first_free(QSize label,
                                                       std::initializer_list<QPoint> corners) {
  for (const QPoint corner : corners) {
    const int x = std::max(std::min(corner.x(), pane_.right() + 1 - label.width()), pane_.left());
    const int y = std::max(std::min(corner.y(), pane_.bottom() + 1 - label.height()), pane_.top());
    const QRect place({x, y}, label);
    if (std::ranges::none_of(taken_, [&](const QRect& other) { return other.intersects(place); })) {
      return taken_.emplace_back(place);
    }
  }
  return std::nullopt;
}

}  // namespace blitlens::ui
