#include "ui/window/focus_keys.hpp"

#include <QAbstractButton>
#include <QAbstractItemView>
#include <QAbstractSlider>
#include <QAbstractSpinBox>
#include <QAction>
#include <QApplication>
#include <QComboBox>
#include <QKeyEvent>
#include <QLineEdit>
#include <QMenu>

namespace blitlens::ui {
namespace {

template <class... Kinds>
bool is_any_of(const QObject* object) {
  return ((qobject_cast<const Kinds*>(object) != nullptr) || ...);
}

/// The action with this shortcut that belongs to `control` or to a panel around it, if any.
QAction* local_action(const QWidget* control, const QKeySequence& key) {
  for (; !control->isWindow(); control = control->parentWidget()) {
    for (QAction* action : control->actions()) {
      if (action->shortcutContext() == Qt::WidgetWithChildrenShortcut &&
          action->shortcuts().contains(key)) {
        return action;
      }
    }
  }
  return nullptr;
}

/// On X11, Qt's boxes also claim the keys of Emacs, such as Ctrl+E and Ctrl+K.
bool is_command_key(const QKeyEvent& press) {
  const int key = press.key();
  return press.modifiers() == Qt::ControlModifier && key >= Qt::Key_A && key <= Qt::Key_Z &&
         !QStringView(u"ACVXYZ").contains(QChar(key));
}

/// Shortcuts, menus and tool buttons leave the focus where it is, so a box would not apply its text
/// before they act. This moves the focus to the picture first.
class TypingGuard final : public QObject {
 public:
  TypingGuard(QWidget& picture, QObject* parent) : QObject(parent), picture_(&picture) {}

 protected:
  bool eventFilter(QObject* watched, QEvent* event) override {
    const QEvent::Type type = event->type();
    if (type == QEvent::Shortcut ||
        (type == QEvent::MouseButtonPress && is_any_of<QAbstractButton>(watched)) ||
        (type == QEvent::Show && is_any_of<QMenu>(watched) &&
         !is_any_of<QLineEdit, QAbstractSpinBox>(watched->parent()))) {  // not the box's own menu
      picture_->setFocus();
    }
    return false;
  }

 private:
  QWidget* picture_;
};

}  // namespace

FocusKeys::FocusKeys(QWidget& window, QWidget& picture, QAction* play)
    : window_(&window),
      picture_(&picture),
      play_(play),
      typing_guard_(new TypingGuard(picture, this)) {
  connect(qApp, &QApplication::focusChanged, this, &FocusKeys::follow_focus);
}

void FocusKeys::follow_focus(QWidget* before, QWidget* now) {
  if (before != nullptr) {
    before->removeEventFilter(this);
  }
  qApp->removeEventFilter(typing_guard_);
  if (now != nullptr) {
    const QWidget* top = now->window();
    if (top == window_ && is_any_of<QLineEdit, QAbstractSpinBox>(now)) {
      qApp->installEventFilter(typing_guard_);
    }
    if (top == window_ || (top->windowType() == Qt::Popup && top->parentWidget() == window_)) {
      now->installEventFilter(this);
    }
  }
}

bool FocusKeys::eventFilter(QObject* watched, QEvent* event) {
  // Accepting a ShortcutOverride keeps the key from the shortcuts. It then arrives as a KeyPress.
  const bool is_press = event->type() == QEvent::KeyPress;
  if (!is_press && event->type() != QEvent::ShortcutOverride) {
    return false;
  }
  const auto* control = qobject_cast<QWidget*>(watched);
  const auto& press = *static_cast<QKeyEvent*>(event);
  const QKeySequence key(
      QKeyCombination(press.modifiers() & ~Qt::KeypadModifier, static_cast<Qt::Key>(press.key())));
  const bool is_box = is_any_of<QLineEdit, QAbstractSpinBox>(control);

  if (key == Qt::Key_Up || key == Qt::Key_Down) {
    if (!is_press &&
        is_any_of<QAbstractSlider, QAbstractSpinBox, QComboBox, QAbstractItemView>(control)) {
      event->accept();
      return true;
    }
    return false;
  }

  QAction* action = nullptr;
  if (is_box && key == play_->shortcut()) {
    action = play_;
  } else if (!is_box || press.modifiers().testFlag(Qt::ControlModifier)) {  // a box needs Delete
    action = local_action(control, key);
  }
  if (action == nullptr) {
    if (is_box && !is_press && is_command_key(press)) {
      event->ignore();
      return true;
    }
    return false;
  }
  if (is_press) {
    if (action == play_ && control->window() == window_) {
      picture_->setFocus();
    }
    action->trigger();
  }
  event->accept();
  return true;
}

}  // namespace blitlens::ui
