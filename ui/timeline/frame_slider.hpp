#pragma once

#include <vector>

#include <QSlider>

#include "core/image/frame.hpp"

namespace blitlens::ui {

/// A slider over a file's frames. A stripe below it marks the cached frames, and a bracket above it
/// marks the loop.
class FrameSlider : public QSlider {
  Q_OBJECT

 public:
  explicit FrameSlider(QWidget* parent = nullptr);

  void mark(const std::vector<FrameRange>& cached, std::optional<FrameRange> loop);

 protected:
  void paintEvent(QPaintEvent* event) override;

 private:
  /// The rectangle that covers `frames`: from the handle's centre at the first frame to its centre
  /// at the last.
  QRectF span_of(const FrameRange& frames, double top, double height) const;

  std::vector<FrameRange> cached_;
  std::optional<FrameRange> loop_;
};

}  // namespace blitlens::ui
