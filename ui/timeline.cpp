#include "ui/timeline.hpp"

#include <algorithm>
#include <limits>

#include <QLabel>
#include <QLineEdit>
#include <QRegularExpressionValidator>
#include <QToolButton>

#include "ui/frame_slider.hpp"
#include "widgets/text.hpp"

namespace blitlens::ui {
namespace {

QLabel* make_readout(const char* name, Qt::Alignment side) {
  auto* label = new QLabel;
  label->setObjectName(name);
  label->setAlignment(side | Qt::AlignVCenter);
  label->setContentsMargins(4, 0, 4, 0);
  return label;
}

/// As wide as at the end of the file, so that the slider does not twitch as digits are added.
void fit_to(QWidget& readout, const QString& widest) {
  readout.setFixedWidth(readout.fontMetrics().horizontalAdvance(widest) + 20);
}

/// Shows the frame's number until it is clicked, and then takes another.
class FrameBox final : public QLineEdit {
 public:
  FrameBox() {
    setObjectName("frame");
    setAccessibleName("Frame");
    setToolTip("This frame, counted from 0. Type another to go there (G).");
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

int for_slider(FrameNumber number) {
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
  last_frame_->setToolTip("The last frame. ≈ until the file has been indexed.");
  speed_->setObjectName("speed");
  speed_->setToolTip("Speed ([ and ]). Negative is backwards (J).");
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

  slider_->setMaximum(for_slider(last));
  if (!slider_->isSliderDown() && !status.is_seeking) {
    slider_->setValue(for_slider(now.number));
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
    emit playing_wanted(false);  // or it would be gone again at once
    emit seek_wanted(frame_->text().toLongLong());
  }
  frame_->clearFocus();
}

}  // namespace blitlens::ui
