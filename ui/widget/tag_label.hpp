#pragma once

#include <QLabel>

namespace blitlens::ui {

/// A small label along the bottom of the picture. It is transparent to mouse events, and starts
/// hidden.
class TagLabel : public QLabel {
 public:
  /// `across` is the label's horizontal position, from 0 for the left to 1 for the right.
  TagLabel(const char* name, double across, QWidget& picture) : QLabel(&picture), across_(across) {
    setObjectName(name);
    setTextFormat(Qt::PlainText);
    setAttribute(Qt::WA_TransparentForMouseEvents);
    setStyleSheet(
        "color: white; background: rgba(12, 14, 18, 220); border-radius: 4px; padding: 3px 8px");
    hide();
  }

  /// Sets the text and repositions the label. Empty text hides the label.
  void show_text(const QString& text) {
    constexpr int margin = 10;
    setText(text);
    adjustSize();
    const QSize room = parentWidget()->size() - size();
    move(margin + qRound(across_ * (room.width() - (2 * margin))), room.height() - margin);
    setVisible(!text.isEmpty());
  }

 private:
  double across_;
};

}  // namespace blitlens::ui
