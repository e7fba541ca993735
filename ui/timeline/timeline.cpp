#include "ui/timeline/timeline.hpp"

#include <algorithm>
#include <limits>

#include <QLabel>
#include <QLineEdit>
#include <QRegularExpressionValidator>
#include <QToolButton>

#include "ui/timeline/frame_slider.hpp"
#include "ui/widget/text.hpp"

namespace blitlens::ui {
namespace {

QLabel* make_readout(const char* name, Qt::Alignment side) {
  auto* label = new QLabel;
  label->setObjectName(name);
  label->setAlignment(side | Qt::AlignVCenter);
  label->setContentsMargins(4, 0, 4, 0);
  return label;
}

/// Sizes a readout for its widest text, so that the slider does not move as digits are added.
void fit_to(QWidget& readout, const QString& widest) {
  readout.setFixedWidth(readout.fontMetrics().horizontalAdvance(widest) + 20);
}

/// Shows the current frame number. The user can click it and type a frame to go to.
class FrameBox final : public QLineEdit {
 public:
  FrameBox() {
    setObjectName("frame");
    setAccessibleName("Frame");
    setToolTip("Current frame, counted from 0. Type a number to go to that frame (G).");
    setAlignment(Qt::AlignRight);
    setFocusPolicy(Qt::ClickFocus);
    setValidator(new QRegularExpressionValidator(QRegularExpression("[0-9]{0,14}"), this));
    fit_to(*this, "000");
  }

 protected:
  void mouseReleaseEvent(QMouseEvent* event) override {
    QLineEdit::mouseReleaseEvent(event);
    if (!isModified()) {
      selectAll();
    }
  }
};

int to_slider_value(FrameNumber number) {
  return static_cast<int>(std::min<FrameNumber>(number, std::numeric_limits<int>::max()));
}

}  // namespace

Timeline::Timeline(const QList<QAction*>& transport, QMenu& speeds, QWidget* parent)
    : QToolBar("Timeline", parent),
      slider_(new FrameSlider),
      frame_(new FrameBox),
      last_frame_(make_readout("last frame", Qt::AlignLeft)),
      time_(make_readout("time readout", Qt::AlignRight)),
      speed_(new QToolButton) {
  setObjectName("timeline bar");
  setMovable(false);
  setIconSize({20, 20});
  addActions(transport);
  slider_->setObjectName("timeline");
  slider_->setAccessibleName("Position");
  slider_->setEnabled(false);
  last_frame_->setToolTip(
      "Number of the last frame. It is an estimate (≈) until the file has been indexed.");
  speed_->setObjectName("speed");
  speed_->setToolTip("Playback speed ([ and ]). A negative speed plays backwards (J).");
  speed_->setStyleSheet("QToolButton::menu-indicator { image: none }");
  speed_->setMenu(&speeds);
  speed_->setPopupMode(QToolButton::InstantPopup);
  speed_->setMinimumWidth(speed_->fontMetrics().horizontalAdvance("−0.25×") + 20);
  addWidget(slider_);
  addWidget(new QLabel("  Frame "));
  addWidget(frame_);
  addWidget(last_frame_);
  addWidget(time_);
  addWidget(speed_);

  connect(frame_, &QLineEdit::returnPressed, this, &Timeline::go_to_typed_frame);
  connect(frame_, &QLineEdit::editingFinished, this,
          [this] { frame_->setText(QString::number(number_)); });
  // actionTriggered comes only from user input, so `follow` does not cause a seek.
  connect(slider_, &QSlider::actionTriggered, this,
          [this] { emit seek_requested(slider_->sliderPosition()); });
  connect(slider_, &QSlider::sliderPressed, this, [this] {
    resume_after_drag_ = is_playing_;
    emit playing_requested(false);
  });
  connect(slider_, &QSlider::sliderReleased, this,
          [this] { emit playing_requested(resume_after_drag_); });
}

void Timeline::update_from(const PlaybackStatus& status) {
  is_playing_ = status.is_playing;
  slider_->setEnabled(status.frame.has_value());
  frame_->setEnabled(status.frame.has_value());
  speed_->setText((status.pace.is_backward ? "−" : "") + speed_text(status.pace.speed));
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
  const Duration length = index ? index->length() : std::chrono::round<Duration>(estimated_length);

  slider_->setMaximum(to_slider_value(last));
  if (!slider_->isSliderDown() && !status.is_seeking) {
    slider_->setValue(to_slider_value(now.number));
  }
  slider_->mark(status.source.cache.runs, status.loop);

  number_ = now.number;
  if (!frame_->hasFocus()) {
    frame_->setText(QString::number(number_));
  }
  fit_to(*frame_, QString::number(std::max<FrameNumber>(last, 100)));
  const QString roughly = index ? "" : "≈";
  last_frame_->setText("/ " + roughly + QString::number(last));
  const QString end = roughly + clock_text(length);
  fit_to(*time_, end + " / " + end);
  time_->setText(clock_text(now.time) + " / " + end);
}

void Timeline::ask_for_frame() {
  frame_->setFocus();
  frame_->selectAll();
}

void Timeline::go_to_typed_frame() {
  if (!frame_->text().isEmpty()) {
    emit playing_requested(false);  // pause, or playback would leave the frame at once
    emit seek_requested(frame_->text().toLongLong());
  }
  frame_->clearFocus();
}

}  // namespace blitlens::ui
