#pragma once

#include <QLabel>
#include <QTextEdit>

// Widgets for text that a user or a compiler wrote: of any length, and never taken for markup.
namespace blitlens::ui {

/// One line, cut short where it does not fit. Its tooltip is its owner's business.
class ElidedLabel : public QLabel {
 public:
  explicit ElidedLabel(const QString& text = {});

 protected:
  void paintEvent(QPaintEvent* event) override;
};

/// Text to read and copy. It is as tall as that needs, up to a limit from which it scrolls.
class MessageBox : public QTextEdit {
 public:
  MessageBox();

  /// With a gap after each line, to tell them apart once they are wrapped.
  void show_lines(const QString& text);

 protected:
  bool event(QEvent* event) override;
};

void set_plain_tooltip(QWidget& widget, const QString& text);

}  // namespace blitlens::ui
