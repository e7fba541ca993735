#include "ui/widget/navigation.hpp"

#include <algorithm>

#include <QEnterEvent>

namespace blitlens::ui {

Navigation::Navigation(VideoWidget& widget, Canvas& canvas, FrameGetter frame)
    : widget_(&widget), canvas_(&canvas), frame_(std::move(frame)) {
  widget.installEventFilter(this);
  // Every change of the picture, the view or the widget's size ends in a repaint.
  connect(&widget, &VideoWidget::frameSwapped, this, &Navigation::follow_resting_pointer);
}

std::optional<Placement> Navigation::placement_at(QPointF position) const {
  const std::optional<FrameMetadata> frame = frame_();
  if (!frame) {
    return std::nullopt;
  }
  const ViewSettings& view_settings = canvas_->view_settings();
  const std::vector<Rect> panes = panes_for(view_settings.comparison, canvas_->viewport());
  const Rect& pane = in_device_pixels(position).x < panes.back().x ? panes.front() : panes.back();
  return Placement(frame->source.size, frame->presentation, pane, view_settings.zoom,
                   view_settings.crop);
}

std::optional<Point> Navigation::pixel_at(QPointF position) const {
  const std::optional<Placement> placement = placement_at(position);
  return placement ? placement->pixel_at(in_device_pixels(position)) : std::nullopt;
}

void Navigation::move_pointer(std::optional<QPointF> position) {
  pointer_ = position;
  origin_ = widget_->mapToGlobal(QPointF());
  hovered_ = position ? pixel_at(*position) : std::nullopt;
  if (hovered_) {
    emit widget_->pixel_hovered({hovered_->x, hovered_->y});
  }
}

/// A widget that appears under a resting pointer is entered, but gets no mouse move.
bool Navigation::eventFilter(QObject* /*watched*/, QEvent* event) {
  if (event->type() == QEvent::Enter) {
    if (const auto* entry = dynamic_cast<QEnterEvent*>(event)) {
      move_pointer(entry->position());
    }
  }
  return false;
}

void Navigation::follow_resting_pointer() {
  if (!pointer_) {
    return;
  }
  const QPointF shift = widget_->mapToGlobal(QPointF()) - origin_;
  if (!shift.isNull() || pixel_at(*pointer_) != hovered_) {
    move_pointer(*pointer_ - shift);
  }
}

bool Navigation::drag_to(QPointF position) {
  const std::optional<Placement> placement = placement_at(position);
  if (!pointer_ || !placement || !canvas_->view_settings().zoom.scale) {
    move_pointer(position);
    return false;
  }
  const QPointF shift = (position - *pointer_) * widget_->devicePixelRatioF();
  pointer_ = position;
  set_zoom(placement->moved_by({shift.x(), shift.y()}));
  return true;
}

void Navigation::zoom_at_pointer(const std::function<double(double)>& rescale) {
  if (const std::optional<Placement> placement = placement_at(pointer_.value_or(QPointF()))) {
    set_zoom(placement->scaled_to(rescale(placement->scale()),
                                  pointer_ ? in_device_pixels(*pointer_) : placement->middle()));
  }
}

void Navigation::zoom_at_middle(double scale) {
  const std::optional<Placement> placement = placement_at({});
  set_zoom(placement ? placement->scaled_to(scale, placement->middle())
                     : Zoom{std::min(scale, Zoom::most)});
}

void Navigation::centre_on(Point pixel) {
  const std::optional<Placement> placement = placement_at({});
  if (!placement || !canvas_->view_settings().zoom.scale) {
    return;
  }
  const Vector centre = placement->to_screen({pixel.x + 0.5, pixel.y + 0.5});
  const Vector middle = placement->middle();
  set_zoom(placement->moved_by({middle.x - centre.x, middle.y - centre.y}));
}

Vector Navigation::in_device_pixels(QPointF position) const {
  const QPoint pixel = (position * widget_->devicePixelRatioF()).toPoint();
  return {pixel.x() + 0.5, pixel.y() + 0.5};
}

void Navigation::set_zoom(const Zoom& zoom) {
  ViewSettings zoomed = canvas_->view_settings();
  zoomed.zoom = zoom;
  canvas_->set_view_settings(zoomed);
  move_pointer(pointer_);  // a different pixel may now be under the pointer
}

}  // namespace blitlens::ui
