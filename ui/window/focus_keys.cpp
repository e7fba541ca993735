#include "ui/window/focus_keys.hpp"

#include <QAbstractItemView>
#include <QAbstractSlider>
#include <QAbstractSpinBox>
#include <QAction>
#include <QApplication>
#include <QComboBox>
#include <QKeyEvent>
#include <QLineEdit>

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

}  // namespace

FocusKeys::FocusKeys(QWidget& window, QWidget& picture, QAction* play)
    : window_(&window), picture_(&picture), play_(play) {
  connect(qApp, &QApplication::focusChanged, this, &FocusKeys::follow_focus);
}

void FocusKeys::follow_focus(QWidget* before, QWidget* now) {
  if (before != nullptr) {
    before->removeEventFilter(this);
  }
  if (now != nullptr) {
    const QWidget* top = now->window();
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
