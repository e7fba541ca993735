#include "ui/remote/caller_link.hpp"

#include <utility>

#include <QApplication>
#include <QKeyEvent>
#include <QMetaEnum>
#include <QMouseEvent>

#include "core/image/annotations.hpp"
#include "ui/screen/screen.hpp"

namespace blitlens::ui {
namespace {

Modifiers modifiers_of(const QInputEvent& event) {
  const Qt::KeyboardModifiers held = event.modifiers();
  return {.shift = held.testFlag(Qt::ShiftModifier),
          .control = held.testFlag(Qt::ControlModifier),
          .alt = held.testFlag(Qt::AltModifier)};
}

/// See KeyPress::key. Empty for a key that only modifies others.
QString name_for_caller(const QKeyEvent& press) {
  const int key = press.key();
  if (const QString text = press.text(); !text.isEmpty() && text.front().isPrint()) {
    return text;
  }
  if (key > 0 && key < Qt::Key_Escape) {  // a character, which Ctrl has made a control code
    const auto code = static_cast<char32_t>(key);
    const QString letter = QString::fromUcs4(&code, 1);
    return press.modifiers().testFlag(Qt::ShiftModifier) ? letter : letter.toLower();
  }
  if ((key >= Qt::Key_Shift && key <= Qt::Key_ScrollLock) || key == Qt::Key_AltGr ||
      key == Qt::Key_Super_L || key == Qt::Key_Super_R || key == Qt::Key_unknown) {
    return {};
  }
  return QString(QMetaEnum::fromType<Qt::Key>().valueToKey(key)).remove("Key_");
}

std::optional<MouseButton> button_for_caller(Qt::MouseButton button) {
  switch (button) {
    case Qt::LeftButton:
      return MouseButton::left;
    case Qt::RightButton:
      return MouseButton::right;
    case Qt::MiddleButton:
      return MouseButton::middle;
    default:
      return std::nullopt;
  }
}

}  // namespace

CallerLink::CallerLink(QWidget& window, Screen& screen, PlayerLink& link)
    : window_(&window), screen_(&screen) {
  connect(&link, &PlayerLink::changed, this, &CallerLink::follow_status);
  connect(&link, &PlayerLink::frame_changed, this, &CallerLink::follow_status);
  window.installEventFilter(this);
  screen.installEventFilter(this);
}

bool CallerLink::eventFilter(QObject* watched, QEvent* event) {
  if (!events_) {
    return false;
  }
  // A shortcut's key never arrives as a KeyPress. Every key's ShortcutOverride rises to the window,
  // unless a box takes it for typing.
  if (watched == window_ && event->type() == QEvent::ShortcutOverride) {
    const auto& press = dynamic_cast<QKeyEvent&>(*event);
    post_key(press);
    if (is_for_caller_alone(press)) {
      event->accept();  // which turns the shortcut into a KeyPress for the focused widget
      if (QWidget* focused = window_->focusWidget()) {
        focused->installEventFilter(this);
        withholds_next_press_ = true;
      }
      return true;
    }
  } else if (event->type() == QEvent::KeyPress) {
    return std::exchange(withholds_next_press_, false);
  } else if (const auto* mouse = dynamic_cast<QMouseEvent*>(event);
             mouse != nullptr && watched == screen_) {
    follow_mouse(*mouse);
  }
  return false;
}

void CallerLink::follow_status(const PlaybackStatus& status) {
  is_batch_ = status.source.live && status.source.live->is_batch();
  has_caller_ended_ = status.source.live && status.source.live->connection == Connection::ended;
  if (!status.frame) {
    return;
  }
  const auto& annotations = status.frame->annotations;
  const DisplayHints hints = annotations ? annotations->display : DisplayHints{};
  if (hints.range != applied_.range || hints.fits_range != applied_.fits_range) {
    screen_->set_display_range(hints.range);
    if (hints.fits_range || !hints.range) {
      screen_->set_range_fit(hints.fits_range ? RangeFit::always : RangeFit::if_needed);
    }
  }
  if (hints.colormap != applied_.colormap) {
    screen_->set_colormap(hints.colormap.value_or(Colormap::gray));
  }
  applied_ = hints;
}

/// Space for a program's next image would otherwise pause the window and hide that image, and the
/// keys of a labelling tool would change the channel or the strategy.
bool CallerLink::is_for_caller_alone(const QKeyEvent& press) const {
  if (!events_->are_keys_read() || has_caller_ended_ || modifiers_of(press).control ||
      modifiers_of(press).alt) {
    return false;
  }
  const int key = press.key();
  const bool is_letter = key >= Qt::Key_A && key <= Qt::Key_Z && !modifiers_of(press).shift;
  const bool is_digit = key >= Qt::Key_0 && key <= Qt::Key_9;
  const bool moves_playhead = key == Qt::Key_Space || key == Qt::Key_Comma ||
                              key == Qt::Key_Period || (key >= Qt::Key_Home && key <= Qt::Key_Down);
  return is_letter || is_digit || (moves_playhead && !is_batch_);
}

void CallerLink::post_key(const QKeyEvent& press) const {
  if (const QString name = name_for_caller(press); !name.isEmpty()) {
    events_->post(KeyPress{name.toStdString(), modifiers_of(press), frame_in_batch()});
  }
}

/// VideoWidget::clicked would miss the clicks that the selection or the context menu takes.
void CallerLink::follow_mouse(const QMouseEvent& event) {
  if (event.isBeginEvent() || event.type() == QEvent::MouseButtonDblClick) {
    pressed_at_ = event.position();
  }
  if (!pressed_at_) {
    return;
  }
  if ((event.position() - *pressed_at_).manhattanLength() >= QApplication::startDragDistance()) {
    pressed_at_.reset();
  } else if (event.isEndEvent() || event.button() == Qt::RightButton) {  // a menu gets its release
    pressed_at_.reset();
    post_click(event);
  }
}

void CallerLink::post_click(const QMouseEvent& event) const {
  const std::optional<FrameMetadata>& frame = screen_->shown();
  const std::optional<QPoint> upright = screen_->pixel_at(event.position());
  const std::optional<MouseButton> button = button_for_caller(event.button());
  if (frame && upright && button) {
    const Point stored = frame->presentation.orientation.stored_point({upright->x(), upright->y()},
                                                                      frame->source.size);
    events_->post(Click{{stored.x, stored.y}, *button, modifiers_of(event), frame_in_batch()});
  }
}

int CallerLink::frame_in_batch() const {
  const std::optional<FrameMetadata>& frame = screen_->shown();
  return is_batch_ && frame ? static_cast<int>(frame->presentation.number) : 0;
}

}  // namespace blitlens::ui
