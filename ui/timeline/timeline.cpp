#include "ui/timeline/timeline.hpp"

#include <algorithm>
#include <limits>

#include <QEvent>
#include <QFileInfo>
#include <QHBoxLayout>
#include <QLabel>
#include <QLineEdit>
#include <QToolButton>

#include "core/media/io/image_sequence.hpp"
#include "ui/controls/plain_text.hpp"
#include "ui/screen/screen.hpp"
#include "ui/timeline/frame_slider.hpp"
#include "ui/timeline/live_button.hpp"
#include "ui/timeline/seeker.hpp"
#include "ui/timeline/thumbnailer.hpp"
#include "ui/widget/text.hpp"
#include "ui/widget/theme.hpp"

namespace blitlens::ui {
namespace {

constexpr int widest_file_name = 320;

QLabel* make_readout(const char* name, Qt::Alignment side) {
  auto* label = new QLabel;
  label->setObjectName(name);
  label->setTextFormat(Qt::PlainText);
  label->setAlignment(side | Qt::AlignVCenter);
  return label;
}

/// Sizes a readout for its widest text, so that the slider does not move as digits are added. With
/// a fixed size, a new text also needs no new layout.
void fit_to(QWidget& readout, const QString& widest, int padding = 10) {
  const QFontMetrics font = readout.fontMetrics();
  readout.setFixedSize(font.horizontalAdvance(widest) + padding, font.height() + 8);
}

/// Shows the current frame number. The user can click it and type a frame or a time to go to.
class FrameBox final : public QLineEdit {
 public:
  FrameBox() {
    setObjectName("frame");
    setAccessibleName("Frame");
    setToolTip("Current frame, counted from 0. Type a frame, or a time such as 1:23.5 or 90s (G).");
    setAlignment(Qt::AlignRight);
    setFocusPolicy(Qt::ClickFocus);
    setMaxLength(24);
    fit_to(*this, "000", 20);
  }

 protected:
  void focusInEvent(QFocusEvent* event) override {
    QLineEdit::focusInEvent(event);
    setFixedWidth(std::max(width(), fontMetrics().horizontalAdvance("0:00:00.000") + 20));
  }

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

Timeline::Timeline(const Actions& actions, PlayerLink& link, const Screen& screen, QMenu& speeds)
    : QToolBar("Timeline"),
      link_(&link),
      screen_(&screen),
      seeker_(new Seeker(actions, link, this)),
      rows_(new QVBoxLayout(new QWidget)),
      row_(new QWidget),
      parts_(new QHBoxLayout(row_)),
      slider_(new FrameSlider),
      live_(new LiveButton),
      frame_(new FrameBox),
      last_frame_(make_readout("last frame", Qt::AlignLeft)),
      file_name_(make_readout("file name", Qt::AlignHCenter)),
      time_(make_readout("time readout", Qt::AlignRight)),
      length_(make_readout("length", Qt::AlignLeft)),
      speed_(new QToolButton) {
  setObjectName("timeline bar");
  setMovable(false);
  slider_->setObjectName("timeline");
  slider_->setAccessibleName("Position");
  slider_->setEnabled(false);
  last_frame_->setToolTip(
      "Number of the last frame. It is an estimate (≈) until the file has been indexed.");
  file_name_->setTextInteractionFlags(Qt::TextSelectableByMouse);
  file_name_->setFocusPolicy(Qt::NoFocus);
  theme::use_secondary_colour(*last_frame_);
  theme::use_secondary_colour(*length_);
  speed_->setObjectName("speed");
  speed_->setToolTip("Playback speed ([ and ]). A negative speed plays backwards (J).");
  speed_->setStyleSheet("QToolButton::menu-indicator { image: none }");
  speed_->setMenu(&speeds);
  speed_->setPopupMode(QToolButton::InstantPopup);
  speed_->setAutoRaise(true);
  speed_->setMinimumWidth(speed_->fontMetrics().horizontalAdvance("−0.25×") + 12);
  lay_out(actions);

  connect(&link, &PlayerLink::changed, this, &Timeline::update_from);
  connect(frame_, &QLineEdit::returnPressed, this, &Timeline::go_to_typed_position);
  connect(this, &Timeline::seek_requested, this,
          [this](FrameNumber number) { seeker_->go_to(number); });
  // actionTriggered comes only from user input, so `update_from` does not cause a seek.
  connect(slider_, &QSlider::actionTriggered, this,
          [this] { emit seek_requested(slider_->sliderPosition()); });
  connect(slider_, &QSlider::sliderPressed, this, [this] {
    resume_after_drag_ = is_playing_ && !is_real_time_;  // which would return to live
    link_->post(&Playback::set_playing, false);
  });
  connect(slider_, &QSlider::sliderReleased, this,
          [this] { link_->post(&Playback::set_playing, resume_after_drag_); });
  connect(slider_, &QSlider::rangeChanged, this, &Timeline::slider_changed);
  connect(live_, &QToolButton::clicked, actions.last, &QAction::trigger);
  connect(slider_, &FrameSlider::hovered, this, [this](FrameNumber number, int x) {
    preview(number, slider_->mapTo(window(), QPoint(x, -6)));
  });
  connect(slider_, &FrameSlider::hover_ended, this, &Timeline::end_preview);
}

Timeline::~Timeline() {
  // QToolBar hides the slider after this class's members are gone, and hiding it ends the hover.
  slider_->disconnect(this);
}

/// Puts all parts into one widget. The toolbar's own layout would move the last parts into a menu,
/// and can hide a button only by hiding its action, which disables the action's key.
void Timeline::lay_out(const Actions& actions) {
  const auto add_button = [this](QAction* action) {
    auto* button = new QToolButton;
    button->setDefaultAction(action);
    button->setIconSize({20, 20});
    button->setAutoRaise(true);
    button->setFocusPolicy(Qt::NoFocus);
    parts_->addWidget(button);
    return button;
  };
  QToolButton* first = add_button(actions.first);
  QToolButton* previous = add_button(actions.previous);
  add_button(actions.play);
  QToolButton* next = add_button(actions.next);
  QToolButton* last = add_button(actions.last);
  auto* caption = new QLabel("  Frame");
  theme::use_secondary_colour(*caption);
  parts_->addWidget(slider_, 1);
  for (QWidget* part : std::initializer_list<QWidget*>{live_, caption, frame_, last_frame_,
                                                       file_name_, time_, length_, speed_}) {
    parts_->addWidget(part);
  }
  optional_parts_ = {{live_},       {file_name_}, {time_},       {speed_}, {previous, next},
                     {last_frame_}, {length_},    {first, last}, {caption}};

  parts_->setContentsMargins({});
  parts_->setSpacing(3);
  row_->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Preferred);
  row_->setMinimumWidth(240);
  row_->installEventFilter(this);
  frame_->installEventFilter(this);
  slider_->installEventFilter(this);
  rows_->setContentsMargins({});
  rows_->setSpacing(0);
  rows_->addWidget(row_);
  addWidget(rows_->parentWidget());
}

void Timeline::add_panel(QWidget* panel) {
  panel_ = panel;
  rows_->insertWidget(0, panel);
  panel->hide();
}

void Timeline::show_parts(bool has_transport, bool has_panel) {
  row_->setVisible(has_transport);
  panel_->setVisible(has_panel);
  setVisible(has_transport || has_panel);
}

void Timeline::add_control(QWidget* control) {
  parts_->addWidget(control);
  if (QWidget* slider = control->findChild<QSlider*>()) {
    optional_parts_.insert(optional_parts_.end() - 2, QList{slider});
  }
}

bool Timeline::eventFilter(QObject* watched, QEvent* event) {
  if (watched == row_ &&
      (event->type() == QEvent::Resize || event->type() == QEvent::LayoutRequest)) {
    fit_parts();
  } else if (watched == slider_ &&
             (event->type() == QEvent::Resize || event->type() == QEvent::Move)) {
    emit slider_changed();
  } else if (watched == frame_ && event->type() == QEvent::FocusOut) {
    frame_->setText(QString::number(shown_.number));
    fit_to(*frame_, QString::number(std::max(slider_->maximum(), 100)), 20);
  }
  return false;
}

/// Shows as many of the optional parts as leave the slider a fair share of the bar.
void Timeline::fit_parts() {
  const auto width_of = [this](const QWidget* part) {
    return std::clamp(part->sizeHint().width(), part->minimumWidth(), part->maximumWidth()) +
           parts_->spacing();
  };
  int room = row_->width() - std::max(row_->width() / 3, 80);
  for (int i = 0; i < parts_->count(); ++i) {
    QWidget* part = parts_->itemAt(i)->widget();
    const auto has_part = [&](const QList<QWidget*>& group) { return group.contains(part); };
    room -= part == slider_ || std::ranges::any_of(optional_parts_, has_part) ? 0 : width_of(part);
  }
  for (const QList<QWidget*>& group : optional_parts_) {
    if (const QWidget* part = group.front(); part->parentWidget() != row_ && !part->isHidden()) {
      room += width_of(part);  // it was counted with the control that it is in
    }
  }
  for (const QList<QWidget*>& group : optional_parts_) {
    const bool is_wanted = applies(group.front());
    for (const QWidget* part : group) {
      room -= is_wanted ? width_of(part) : 0;
    }
    for (QWidget* part : group) {
      part->setVisible(is_wanted && room >= 0);
    }
  }
}

bool Timeline::applies(const QWidget* part) const {
  if (part == file_name_) {
    return sequence_ != nullptr;
  }
  if (part == live_) {
    return is_live_;
  }
  if (part == last_frame_) {
    return !is_live_ || is_on_disk_;
  }
  return part != speed_ || !is_real_time_;
}

void Timeline::update_from(const PlaybackStatus& status) {
  // A live frame reaches the cache just after the screen. Repainting the window once more for that
  // would hold up the next frame, so the slider waits for it.
  has_thumbnails_ = !status.source.live;
  const bool is_batch =
      status.source.live && status.source.live->is_batch();  // is shown like a file
  const std::optional<LiveStatus> live = is_batch ? std::nullopt : status.source.live;
  const bool keeps_slider = is_real_time_ && is_playing_ && status.is_playing && live &&
                            live->connection == Connection::receiving &&
                            status.source.info == video_ && status.frame &&
                            status.frame->presentation.number == shown_.number;
  is_playing_ = status.is_playing;
  slider_->setEnabled(status.frame.has_value());
  frame_->setEnabled(status.frame.has_value());
  speed_->setText((status.pace.is_backward ? "−" : "") + speed_text(status.pace.speed));
  if (!status.frame) {
    return;
  }
  if (status.source.info != video_) {
    end_preview();
    video_ = status.source.info;
    is_on_disk_ = QFileInfo(path_to_qt(video_->input.path)).isFile();
    sequence_ = listed_sequence_of(video_->input);
    fit_to(*file_name_, file_name_of(sequence_ != nullptr ? std::ssize(sequence_->files) - 1 : 0),
           16);
    file_name_->setFixedWidth(std::min(file_name_->width(), widest_file_name));
    fit_parts();
  }
  if (const bool is_real_time = live && live->is_real_time;
      live.has_value() != is_live_ || is_real_time != is_real_time_) {
    is_live_ = live.has_value();
    is_real_time_ = is_real_time;
    // Pausing must not move the slider under the pointer.
    length_->setMinimumWidth(is_real_time ? fontMetrics().horizontalAdvance(" 00.0 s ago") : 0);
    fit_parts();
  }
  shown_ = status.frame->presentation;
  index_ = status.source.partial_index;
  if (live) {
    live_->show_state(live->connection, !status.is_playing);
  } else {
    show_file_extent(status);
  }
  if (!keeps_slider) {
    if (live) {
      show_live_extent(status, *live);
    }
    slider_->mark(status.source.cache.runs, status.loop);
  }
  if (!slider_->isSliderDown() && !status.is_seeking) {
    slider_->setValue(is_real_time_ && is_playing_ ? slider_->maximum()
                                                   : to_slider_value(shown_.number));
  }
  slider_->mark_keyframes(index_);

  if (!frame_->hasFocus()) {
    frame_->setText(QString::number(shown_.number));
    fit_to(*frame_, QString::number(std::max(slider_->maximum(), 100)), 20);
  }
  time_->setText(clock_text(shown_.time));
  if (sequence_ != nullptr) {
    const QString name = file_name_of(shown_.number);
    file_name_->setText(fontMetrics().elidedText(name, Qt::ElideLeft, file_name_->width() - 12));
    set_plain_tooltip(*file_name_, name);
  }
}

void Timeline::show_file_extent(const PlaybackStatus& status) {
  const SharedIndex& whole = status.source.index;
  const FrameNumber estimate = std::max(video_->estimated_frames, index_ ? index_->count() : 0);
  const FrameNumber last = std::max((whole ? whole->count() : estimate) - 1, shown_.number);
  const std::chrono::duration<double> estimated_length(static_cast<double>(last + 1) /
                                                       video_->frame_rate.value());
  const Duration length = whole ? whole->length() : std::chrono::round<Duration>(estimated_length);

  slider_->setRange(0, to_slider_value(last));
  const QString roughly = whole ? "" : "≈";
  last_frame_->setText("/ " + roughly + QString::number(last));
  fit_to(*time_, clock_text(length));
  length_->setText("/ " + roughly + clock_text(length));
}

void Timeline::show_live_extent(const PlaybackStatus& status, const LiveStatus& live) {
  const std::vector<FrameRange>& runs = status.source.cache.runs;
  const FrameNumber first =
      runs.empty() ? shown_.number : std::min(runs.front().first, shown_.number);
  const FrameNumber last = runs.empty() ? shown_.number : std::max(runs.back().last, shown_.number);
  if (!slider_->isSliderDown()) {  // or the frames would move away under the handle
    slider_->setRange(is_on_disk_ ? 0 : to_slider_value(first), to_slider_value(last));
  }
  last_frame_->setText("/ " + QString::number(last));
  fit_to(*time_, clock_text(shown_.time));
  const Duration behind = live.newest_time - shown_.time;
  const bool is_behind = !status.is_playing && live.is_real_time && behind > Duration{};
  length_->setText(is_behind ? to_qt(fmt::format(" {:.1f} s ago", in_seconds(behind))) : "");
}

/// Empty unless the video is a sequence that has this frame.
QString Timeline::file_name_of(FrameNumber number) const {
  const bool has_file = sequence_ != nullptr && number < std::ssize(sequence_->files);
  return has_file ? path_to_qt(sequence_->files[number].filename()) : QString();
}

void Timeline::ask_for_position() {
  frame_->setFocus();
  frame_->selectAll();
}

void Timeline::go_to_typed_position() {
  const QString typed = frame_->text().trimmed();
  if (const std::optional<FrameOrTime> position = parse_frame_or_time(typed.toStdString())) {
    link_->post(&Playback::set_playing, false);  // or playback would leave the frame at once
    seeker_->go_to(*position);
  } else if (!typed.isEmpty()) {
    emit refused("“" + typed + "” is neither a frame number nor a time such as 1:23.5 or 90s.");
    frame_->selectAll();
    return;
  }
  frame_->clearFocus();
}

void Timeline::preview(FrameNumber number, QPoint anchor, const QString& remark) {
  if (!video_) {
    return;
  }
  if (preview_ == nullptr) {
    preview_ = new HoverPreview(window());
    thumbnailer_ = new Thumbnailer(this);
    connect(thumbnailer_, &Thumbnailer::finished, this,
            [this](const QImage& image, const MediaInfo* video) {
              if (video == video_.get() && preview_->isVisible()) {
                preview_->set_picture(image);
              }
            });
  }
  const bool is_indexed = index_ && number < index_->count();
  const Duration time = Jumps::Place{number, shown_, index_, video_->frame_rate}.time();
  QString caption =
      is_live_ ? "Frame "
               : (is_indexed ? "" : "≈") + clock_text(std::max(time, Duration{})) + "  ·  frame ";
  caption += QString::number(number);
  if (const QString name = file_name_of(number); !name.isEmpty()) {
    caption += '\n' + fontMetrics().elidedText(name, Qt::ElideLeft, widest_file_name);
  }
  preview_->show_at(anchor, remark.isEmpty() ? caption : caption + '\n' + remark);

  // Without an index, a thumbnail would have to be decoded from the start of the file.
  if (!has_thumbnails_ || !is_indexed || index_->is_provisional || !screen_->shown()) {
    thumbnailer_->request(std::nullopt);
    preview_->set_picture({});
    return;
  }
  const ThumbnailStyle style{HoverPreview::largest_picture * devicePixelRatioF(),
                             screen_->shown()->source, screen_->display(), screen_->range_fit()};
  thumbnailer_->request(Thumbnailer::Request{video_, index_, number, style});
}

void Timeline::end_preview() {
  if (preview_ != nullptr) {
    preview_->hide();
    preview_->set_picture({});
    thumbnailer_->request(std::nullopt);
  }
}

}  // namespace blitlens::ui
