#pragma once

#include <QDoubleSpinBox>

namespace blitlens::ui {

/// A spin box that accepts a comma as the decimal point. Qt would treat the comma as a thousands
/// separator, and read 29,97 as 2997.
class DecimalBox : public QDoubleSpinBox {
 public:
  QValidator::State validate(QString& text, int& position) const override {
    text.replace(',', locale().decimalPoint());
    return QDoubleSpinBox::validate(text, position);
  }
};

}  // namespace blitlens::ui
