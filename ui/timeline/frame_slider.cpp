#include "ui/timeline/frame_slider.hpp"

#include <algorithm>

#include <QPainter>
#include <QStyle>

#include "ui/widget/theme.hpp"

namespace blitlens::ui {

FrameSlider::FrameSlider(QWidget* parent) : QSlider(Qt::Horizontal, parent) {
  setMinimumHeight(28);
  setFocusPolicy(Qt::TabFocus);
}

void FrameSlider::mark(const std::vector<FrameRange>& cached, std::optional<FrameRange> loop) {
  if (cached != cached_ || loop != loop_) {
    cached_ = cached;
    loop_ = loop;
    update();
  }
}

void FrameSlider::paintEvent(QPaintEvent* event) {
  {
    QPainter painter(this);
    const int middle = height() / 2;
    for (const FrameRange& run : cached_) {
      painter.fillRect(span_of(run, middle + 9, 3), theme::good);
    }
    if (loop_) {
      const QRectF bar = span_of(*loop_, middle - 12, 2);
      painter.fillRect(bar, theme::warning);
      for (const double x : {bar.left(), bar.right() - 2}) {
        painter.fillRect(QRectF(x, bar.top(), 2, 9), theme::warning);
      }
    }
  }
  QSlider::paintEvent(event);
}

QRectF FrameSlider::span_of(const FrameRange& frames, double top, double height) const {
  const double handle = style()->pixelMetric(QStyle::PM_SliderLength, nullptr, this);
  const auto x_of = [&](FrameNumber number) {
    const double share = static_cast<double>(number) / std::max(maximum(), 1);
    return (handle / 2) + ((width() - handle) * std::min(share, 1.0));
  };
  return {x_of(frames.first) - 1, top, x_of(frames.last) - x_of(frames.first) + 2, height};
}

}  // namespace blitlens::ui
