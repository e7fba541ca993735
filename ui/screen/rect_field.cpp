#include "ui/screen/rect_field.hpp"

#include <utility>

#include <QApplication>
#include <QKeyEvent>

#include "core/base/error.hpp"
#include "core/image/region.hpp"
#include "ui/widget/text.hpp"

namespace blitlens::ui {

RectField::RectField(std::string subject, QWidget& home)
    : subject_(std::move(subject)), home_(&home) {
  setToolTip("Width x height + left + top, in pixels of the upright picture");
}

void RectField::show_rect(const std::optional<Rect>& rect) {
  if (rect != rect_) {  // setting the same text again would erase what is being typed
    rect_ = rect;
    reset_text();
  }
}

bool RectField::event(QEvent* event) {
  if (event->type() == QEvent::ShortcutOverride &&
      dynamic_cast<QKeyEvent&>(*event).key() == Qt::Key_Escape) {
    event->accept();  // otherwise the window's shortcut would take the key
    return true;
  }
  return QLineEdit::event(event);
}

void RectField::keyPressEvent(QKeyEvent* event) {
  const bool is_enter = event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter;
  if (!is_enter && event->key() != Qt::Key_Escape) {
    QLineEdit::keyPressEvent(event);
    return;
  }
  if (is_enter && !commit()) {
    return;  // the text stays, to be corrected
  }
  reset_text();
  home_->setFocus();
}

void RectField::focusOutEvent(QFocusEvent* event) {
  QLineEdit::focusOutEvent(event);
  // The text is not taken if its subject has just gone, as a removed filter or a closed window has.
  const bool has_subject = isVisibleTo(home_) && !home_->isHidden() && !window()->isHidden();
  const QWidget* popup = QApplication::activePopupWidget();
  const bool shows_own_menu = popup != nullptr && popup->parent() == this;
  if (isModified() && has_subject && !shows_own_menu) {
    commit();
    reset_text();
  }
}

bool RectField::commit() {
  if (!isModified()) {
    return true;
  }
  std::optional<Rect> typed;
  try {
    if (!text().trimmed().isEmpty()) {
      typed = parse_rect(text().toStdString(), subject_);
    }
  } catch (const Error& error) {
    emit rejected(error.what());
    return false;
  }
  setModified(false);
  emit entered(typed);
  return true;
}

void RectField::reset_text() {
  setText(rect_ ? to_qt(rect_text(*rect_)) : QString());
  setCursorPosition(0);
}

}  // namespace blitlens::ui
