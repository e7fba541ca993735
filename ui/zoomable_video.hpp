#pragma once

#include "ui/video_widget.hpp"

namespace blitlens::ui {

/// The video under the mouse: the wheel zooms, a drag pans, and pointing names a pixel.
class ZoomableVideo : public VideoWidget {
  Q_OBJECT

 public:
  explicit ZoomableVideo(Player& player, QWidget* parent = nullptr);

  /// In the pane that has this point of the widget. Empty without a frame.
  std::optional<Placement> placement_at(QPointF point) const;

  // These keep the point under the mouse where it is, or else the middle.
  /// To the next power of two, up or down.
  void zoom_by_octave(int direction);
  void zoom_to_actual_size();
  void zoom_to_fit();

 signals:
  /// A pixel of the upright picture.
  void pointed_at(blitlens::Point pixel);

 protected:
  void wheelEvent(QWheelEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void mouseReleaseEvent(QMouseEvent* event) override;
  void leaveEvent(QEvent* event) override;

 private:
  Vector in_device_pixels(QPointF point) const;
  /// `rescale` gives the new scale for the present one.
  void zoom(const std::function<double(double)>& rescale);
  void set_zoom(const Zoom& zoom);
  void point_at(QPointF point);

  std::optional<QPointF> mouse_;
};

}  // namespace blitlens::ui
