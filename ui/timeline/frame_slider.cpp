#include "ui/timeline/frame_slider.hpp"

#include <algorithm>

#include <QMouseEvent>
#include <QPainter>
#include <QStyle>

#include "ui/widget/theme.hpp"

namespace blitlens::ui {

FrameSlider::FrameSlider(QWidget* parent) : QSlider(Qt::Horizontal, parent) {
  setMinimumHeight(28);
  setFocusPolicy(Qt::TabFocus);
  setMouseTracking(true);
}

void FrameSlider::mark(const std::vector<FrameRange>& cached, std::optional<FrameRange> loop) {
  if (cached != cached_ || loop != loop_) {
    cached_ = cached;
    loop_ = loop;
    update();
  }
}

void FrameSlider::mark_keyframes(const SharedIndex& index) {
  if (index != index_) {
    index_ = index;
    laid_out_for_.reset();
    update();
  }
}

bool FrameSlider::event(QEvent* event) {
  const QEvent::Type type = event->type();
  if (type == QEvent::Leave || type == QEvent::Hide || type == QEvent::MouseButtonPress) {
    emit hover_ended();
  } else if (type == QEvent::MouseMove && isEnabled() && !isSliderDown()) {
    const double x = static_cast<QMouseEvent*>(event)->position().x();
    emit hovered(frame_at(x), qRound(x));
  }
  return QSlider::event(event);
}

void FrameSlider::paintEvent(QPaintEvent* event) {
  if (laid_out_for_ != std::pair(width(), maximum())) {
    lay_out_keyframes();
  }
  {
    QPainter painter(this);
    const int middle = height() / 2;
    for (const auto [left, right] : keyframes_) {
      const bool is_crowd = right - left > 8;
      painter.fillRect(left, middle + 4, right - left + 1, is_crowd ? 3 : 5,
                       is_crowd ? theme::idle : theme::secondary_text);
    }
    for (const FrameRange& run : cached_) {
      painter.fillRect(span_of(run, middle + 10, 3), theme::good);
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

int FrameSlider::handle_width() const {
  return style()->pixelMetric(QStyle::PM_SliderLength, nullptr, this);
}

double FrameSlider::x_of(FrameNumber number) const {
  const double share = static_cast<double>(number - minimum()) / std::max(maximum() - minimum(), 1);
  return (handle_width() / 2.0) + ((width() - handle_width()) * std::clamp(share, 0.0, 1.0));
}

FrameNumber FrameSlider::frame_at(double x) const {
  const int handle = handle_width();
  return QStyle::sliderValueFromPosition(minimum(), maximum(), qRound(x) - ((handle - 1) / 2),
                                         width() - handle);
}

/// Looks up at most one keyframe for each pixel column, however many the file has.
void FrameSlider::lay_out_keyframes() {
  constexpr int least_gap = 4;
  keyframes_.clear();
  laid_out_for_ = {width(), maximum()};
  const FrameNumber frames_in_a_column = std::max(maximum() / std::max(width(), 1), 1);
  std::optional<FrameNumber> key = index_ ? index_->next_seek_point(0) : std::nullopt;
  for (; key && *key <= maximum(); key = index_->next_seek_point(*key + frames_in_a_column)) {
    const int x = static_cast<int>(x_of(*key));
    if (keyframes_.empty() || x - keyframes_.back().right >= least_gap) {
      keyframes_.push_back({x, x});
    }
    keyframes_.back().right = x;
  }
}

QRectF FrameSlider::span_of(const FrameRange& frames, double top, double height) const {
  return {x_of(frames.first) - 1, top, x_of(frames.last) - x_of(frames.first) + 2, height};
}

}  // namespace blitlens::ui
