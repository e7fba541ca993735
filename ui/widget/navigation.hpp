#pragma once

#include <functional>
#include <optional>

#include <QObject>
#include <QPointF>

#include "ui/widget/canvas.hpp"

namespace blitlens::ui {

/// Zooms and pans a Canvas, and finds the pixel under the pointer. Positions are in the widget's
/// logical coordinates.
class Navigation : public QObject {
 public:
  /// Returns the metadata of the current frame, if there is one.
  using FrameGetter = std::function<std::optional<FrameMetadata>()>;

  Navigation(VideoWidget& widget, Canvas& canvas, FrameGetter frame);

  /// Where the picture is drawn in the pane that contains this position. Empty if there is no
  /// frame.
  std::optional<Placement> placement_at(QPointF position) const;
  std::optional<Point> pixel_at(QPointF position) const;

  const std::optional<QPointF>& pointer() const { return pointer_; }
  /// Records the pointer's position, or empty if it has left the widget. Emits
  /// VideoWidget::pixel_hovered if the pointer is over the picture.
  void move_pointer(std::optional<QPointF> position);
  /// Moves the pointer, and a zoomed picture along with it. Returns false if nothing was panned.
  bool drag_to(QPointF position);

  /// Zooms about the point under the pointer, or about the middle if the pointer is outside.
  /// `rescale` maps the current scale to the new scale.
  void zoom_at_pointer(const std::function<double(double)>& rescale);
  void zoom_at_middle(double scale);
  void zoom_to_fit() { set_zoom({}); }
  void centre_on(Point pixel);

  /// The centre of the device pixel at that position.
  Vector in_device_pixels(QPointF position) const;

 protected:
  bool eventFilter(QObject* watched, QEvent* event) override;

 private:
  void follow_resting_pointer();
  void set_zoom(const Zoom& zoom);

  VideoWidget* widget_;
  Canvas* canvas_;
  FrameGetter frame_;
  std::optional<QPointF> pointer_;
  QPointF origin_;                // the widget's place on the screen when `pointer_` was recorded
  std::optional<Point> hovered_;  // the pixel that was last under the pointer
};

}  // namespace blitlens::ui
