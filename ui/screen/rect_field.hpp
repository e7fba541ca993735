#pragma once

#include <optional>

#include <QLineEdit>

#include "core/image/geometry.hpp"

namespace blitlens::ui {

/// A text field for a rectangle as `WxH+X+Y`. Enter, or leaving the field, takes what was typed,
/// and Esc discards it.
class RectField : public QLineEdit {
  Q_OBJECT

 public:
  /// `subject` begins the messages about bad text, as in "A region". `home` gets the keyboard focus
  /// after Enter and Esc.
  RectField(std::string subject, QWidget& home);

  /// Updates the text without emitting `entered`.
  void show_rect(const std::optional<Rect>& rect);

 signals:
  /// The rectangle is empty if the user has erased the text.
  void entered(const std::optional<blitlens::Rect>& rect);
  void rejected(const QString& reason);

 protected:
  bool event(QEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;
  void focusOutEvent(QFocusEvent* event) override;

 private:
  /// Returns false if the typed text is not a rectangle.
  bool commit();
  void reset_text();

  std::string subject_;
  QWidget* home_;
  std::optional<Rect> rect_;
};

}  // namespace blitlens::ui
