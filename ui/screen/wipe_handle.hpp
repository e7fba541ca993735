#pragma once

#include <QWidget>

namespace blitlens::ui {

/// The draggable line that divides the unfiltered and filtered pictures in the wipe comparison.
class WipeHandle : public QWidget {
  Q_OBJECT

 public:
  explicit WipeHandle(QWidget* parent);

  /// Positions the line, from 0 at the parent's left edge to 1 at its right edge.
  void place_at(double fraction);

 signals:
  void dragged_to(double fraction);

 protected:
  void paintEvent(QPaintEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;

 private:
  double grip_offset_ = 0;
};

}  // namespace blitlens::ui
