#pragma once

#include <QWidget>

namespace blitlens::ui {

/// The line between before and after, which can be dragged across its parent.
class WipeHandle : public QWidget {
  Q_OBJECT

 public:
  explicit WipeHandle(QWidget* parent);

  /// From 0 at the parent's left to 1 at its right.
  void place_at(double share);

 signals:
  void dragged_to(double share);

 protected:
  void paintEvent(QPaintEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;

 private:
  double grip_offset_ = 0;
};

}  // namespace blitlens::ui
