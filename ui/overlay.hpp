#pragma once

#include <QWidget>

#include "ui/overlay_report.hpp"

namespace blitlens::ui {

/// The panel of figures over the video. It is a widget of its own, so it is painted when the
/// figures change and not with every frame, and it leaves the video's GL state alone.
class Overlay : public QWidget {
  Q_OBJECT

 public:
  explicit Overlay(QWidget* parent);

  /// Also takes the size that the report needs, in smaller type if `room` is short.
  void set_report(OverlayReport report, QSize room);
  const OverlayReport& report() const { return report_; }

 protected:
  void paintEvent(QPaintEvent* event) override;

 private:
  OverlayReport report_;
};

}  // namespace blitlens::ui
