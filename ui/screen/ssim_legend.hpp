#pragma once

#include <QWidget>

namespace blitlens::ui {

/// The key to the colours of the SSIM heat map. It is transparent to mouse events, and starts
/// hidden.
class SsimLegend : public QWidget {
 public:
  explicit SsimLegend(QWidget& picture);

 protected:
  void paintEvent(QPaintEvent* event) override;
};

}  // namespace blitlens::ui
