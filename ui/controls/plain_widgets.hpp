#pragma once

#include <QLabel>
#include <QPushButton>

namespace blitlens::ui {

/// A word-wrapped label that never interprets markup, for text that may contain a file name.
inline QLabel* new_plain_label() {
  auto* label = new QLabel;
  label->setTextFormat(Qt::PlainText);
  label->setWordWrap(true);
  return label;
}

inline QPushButton* new_button(const QString& text, const QString& name) {
  auto* button = new QPushButton(text);
  button->setObjectName(name);
  button->setAutoDefault(false);
  return button;
}

}  // namespace blitlens::ui
