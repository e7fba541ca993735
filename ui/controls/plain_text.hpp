#pragma once

#include <QLabel>
#include <QTextEdit>

// Widgets for text from a user or a compiler, which may be of any length and must never be
// interpreted as rich text.
namespace blitlens::ui {

/// A one-line label that elides text that does not fit. It sets no tooltip of its own.
class ElidedLabel : public QLabel {
 public:
  explicit ElidedLabel(const QString& text = {});

 protected:
  void paintEvent(QPaintEvent* event) override;
};

/// Read-only, selectable text. The widget grows to fit the text up to a maximum height, then
/// scrolls.
class MessageView : public QTextEdit {
 public:
  MessageView();

  /// Sets the text, with a gap after each line so that wrapped lines can be told apart.
  void show_lines(const QString& text);

 protected:
  bool event(QEvent* event) override;
};

void set_plain_tooltip(QWidget& widget, const QString& text);

}  // namespace blitlens::ui
