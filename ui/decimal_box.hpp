#pragma once

#include <QDoubleSpinBox>

namespace blitlens::ui {

/// Takes a typed comma for the decimal point. Qt would take it for a thousands separator, and read
/// 29,97 as 2997.
class DecimalBox : public QDoubleSpinBox {
 public:
  QValidator::State validate(QString& text, int& position) const override {
    text.replace(',', locale().decimalPoint());
    return QDoubleSpinBox::validate(text, position);
  }
};

}  // namespace blitlens::ui
