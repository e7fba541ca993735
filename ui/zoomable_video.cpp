#include "ui/zoomable_video.hpp"

#include <cmath>

#include <QMouseEvent>

namespace blitlens::ui {

ZoomableVideo::ZoomableVideo(Player& player, QWidget* parent) : VideoWidget(player, parent) {
  setMouseTracking(true);
  setCursor(Qt::CrossCursor);
}

std::optional<Placement> ZoomableVideo::placement_at(QPointF point) const {
  const std::optional<Caption>& frame = shown();
  if (!frame) {
    return std::nullopt;
  }
  const std::vector<Rect> panes = panes_for(viewing().comparison, viewport());
  const Rect& pane = in_device_pixels(point).x < panes.back().x ? panes.front() : panes.back();
  return Placement(frame->source.size, frame->presentation, pane, viewing().zoom);
}

void ZoomableVideo::zoom_by_octave(int direction) {
  zoom([direction](double scale) {
    const double octave = std::log2(scale) + (direction * 0.51);
    return std::exp2(std::round(octave));
  });
}

void ZoomableVideo::zoom_to_actual_size() {
  zoom([](double /*scale*/) { return 1.0; });
}

void ZoomableVideo::zoom_to_fit() {
  set_zoom({});
}

void ZoomableVideo::wheelEvent(QWheelEvent* event) {
  constexpr double notches_per_octave = 3;
  const double notches = event->angleDelta().y() / double{QWheelEvent::DefaultDeltasPerStep};
  if (notches != 0) {
    mouse_ = event->position();
    zoom([&](double scale) { return scale * std::exp2(notches / notches_per_octave); });
  }
}

void ZoomableVideo::mousePressEvent(QMouseEvent* event) {
  point_at(event->position());
}

void ZoomableVideo::mouseMoveEvent(QMouseEvent* event) {
  const std::optional<Placement> placement = placement_at(event->position());
  const bool is_drag = event->buttons().testAnyFlags(Qt::LeftButton | Qt::MiddleButton);
  if (is_drag && mouse_ && placement && viewing().zoom.scale) {
    const QPointF shift = (event->position() - *mouse_) * devicePixelRatioF();
    mouse_ = event->position();
    setCursor(Qt::ClosedHandCursor);
    set_zoom(placement->moved_by({shift.x(), shift.y()}));
  }
  point_at(event->position());
}

void ZoomableVideo::mouseReleaseEvent(QMouseEvent* /*event*/) {
  setCursor(Qt::CrossCursor);
}

void ZoomableVideo::leaveEvent(QEvent* /*event*/) {
  mouse_.reset();
}

/// The centre of the device pixel that the mouse is on.
Vector ZoomableVideo::in_device_pixels(QPointF point) const {
  const QPoint pixel = (point * devicePixelRatioF()).toPoint();
  return {pixel.x() + 0.5, pixel.y() + 0.5};
}

void ZoomableVideo::zoom(const std::function<double(double)>& rescale) {
  if (const std::optional<Placement> placement = placement_at(mouse_.value_or(QPointF()))) {
    set_zoom(placement->scaled_to(rescale(placement->scale()),
                                  mouse_ ? in_device_pixels(*mouse_) : placement->middle()));
  }
}

void ZoomableVideo::set_zoom(const Zoom& zoom) {
  Viewing zoomed = viewing();
  zoomed.zoom = zoom;
  set_viewing(zoomed);
  if (mouse_) {
    point_at(*mouse_);
  }
}

void ZoomableVideo::point_at(QPointF point) {
  mouse_ = point;
  const std::optional<Placement> placement = placement_at(point);
  if (const auto pixel = placement ? placement->pixel_at(in_device_pixels(point)) : std::nullopt) {
    emit pointed_at(*pixel);
  }
}

}  // namespace blitlens::ui
