#include "ui/timeline.hpp"

#include <algorithm>
#include <limits>

#include <QLabel>
#include <QSlider>

#include "ui/text.hpp"

namespace blitlens::ui {
namespace {

QLabel* make_readout(const char* name) {
  auto* label = new QLabel;
  label->setObjectName(name);
  label->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
  label->setContentsMargins(12, 0, 4, 0);
  return label;
}

/// As wide as at the end of the file, so that the slider does not twitch as digits are added.
void set_readout(QLabel& label, const QString& prefix, const QString& now, const QString& end) {
  label.setFixedWidth(label.fontMetrics().horizontalAdvance(prefix + end + " / " + end) + 20);
  label.setText(prefix + now + " / " + end);
}

int for_slider(FrameNumber number) {
  return static_cast<int>(std::min<FrameNumber>(number, std::numeric_limits<int>::max()));
}

}  // namespace

Timeline::Timeline(const QList<QAction*>& transport, QWidget* parent)
    : QToolBar("Timeline", parent),
      slider_(new QSlider(Qt::Horizontal)),
      frame_(make_readout("frame readout")),
      time_(make_readout("time readout")) {
  setIconSize({20, 20});
  addActions(transport);
  slider_->setObjectName("timeline");
  slider_->setAccessibleName("Position");
  slider_->setEnabled(false);
  frame_->setToolTip("This frame and the last, counted from 0. ≈ until the file has been indexed.");
  addWidget(slider_);
  addWidget(frame_);
  addWidget(time_);

  // Only what the user does triggers an action; `follow` does not.
  connect(slider_, &QSlider::actionTriggered, this,
          [this] { emit seek_wanted(slider_->sliderPosition()); });
  connect(slider_, &QSlider::sliderPressed, this, [this] {
    resume_after_drag_ = is_playing_;
    emit playing_wanted(false);
  });
  connect(slider_, &QSlider::sliderReleased, this,
          [this] { emit playing_wanted(resume_after_drag_); });
}

void Timeline::follow(const PlaybackStatus& status) {
  is_playing_ = status.is_playing;
  slider_->setEnabled(status.frame.has_value());
  if (!status.frame) {
    return;
  }
  const Presentation& now = status.frame->presentation;
  const auto& index = status.source.index;
  const MediaInfo& info = *status.source.info;
  const FrameNumber last =
      std::max((index ? index->count() : info.estimated_frames) - 1, now.number);
  const std::chrono::duration<double> estimated_length(static_cast<double>(last + 1) /
                                                       info.frame_rate.value());
  const Duration length =
      index ? index->times.back() : std::chrono::round<Duration>(estimated_length);

  slider_->setMaximum(for_slider(last));
  if (!slider_->isSliderDown() && !status.is_seeking) {
    slider_->setValue(for_slider(now.number));
  }
  const QString roughly = index ? "" : "≈";
  set_readout(*frame_, "Frame ", QString::number(now.number), roughly + QString::number(last));
  set_readout(*time_, "", clock_text(now.time), roughly + clock_text(length));
}

}  // namespace blitlens::ui
