#pragma once

#include <vector>

#include <QSlider>

#include "core/media/index/frame_index.hpp"

namespace blitlens::ui {

/// A slider over a file's frames. Ticks below it mark the keyframes, a stripe below those the
/// cached frames, and a bracket above it the loop.
class FrameSlider : public QSlider {
  Q_OBJECT

 public:
  explicit FrameSlider(QWidget* parent = nullptr);

  void mark(const std::vector<FrameRange>& cached, std::optional<FrameRange> loop);
  /// The index may be partial or null.
  void mark_keyframes(const SharedIndex& index);
  /// The centre of the handle at that frame.
  double x_of(FrameNumber number) const;

 signals:
  /// The pointer is over the slider at `x`, where a click would go to frame `number`.
  void hovered(blitlens::FrameNumber number, int x);
  /// The pointer has left, or has begun to drag.
  void hover_ended();

 protected:
  bool event(QEvent* event) override;
  void paintEvent(QPaintEvent* event) override;

 private:
  /// A tick, or a run of pixel columns whose ticks would be too close to tell apart.
  struct KeyframeMark {
    int left = 0;
    int right = 0;
  };

  int handle_width() const;
  FrameNumber frame_at(double x) const;
  void lay_out_keyframes();
  /// The rectangle that covers `frames`: from the handle's centre at the first frame to its centre
  /// at the last.
  QRectF span_of(const FrameRange& frames, double top, double height) const;

  std::vector<FrameRange> cached_;
  std::optional<FrameRange> loop_;
  SharedIndex index_;
  std::vector<KeyframeMark> keyframes_;
  std::optional<std::pair<int, int>> laid_out_for_;  // the width and maximum of `keyframes_`
};

}  // namespace blitlens::ui
