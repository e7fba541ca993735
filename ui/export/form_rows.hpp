#pragma once

#include <QFormLayout>
#include <QLabel>
#include <QSpinBox>

// Helpers for the parts of the export form.
namespace blitlens::ui {

template <class Field>
Field* new_field(const char* name) {
  auto* field = new Field;
  field->setObjectName(name);
  return field;
}

inline QSpinBox* new_number(const char* name, int lowest, int highest, int value) {
  auto* box = new_field<QSpinBox>(name);
  box->setRange(lowest, highest);
  box->setValue(value);
  return box;
}

/// Adds a labelled row of widgets. The label's mnemonic focuses the first widget.
inline void add_form_row(QFormLayout& form, const QString& title,
                         std::initializer_list<QWidget*> parts) {
  auto* row = new QHBoxLayout;
  for (QWidget* field : parts) {
    const bool is_fixed = field->inherits("QLabel") || field->inherits("QPushButton");
    row->addWidget(field, is_fixed ? 0 : 1);
  }
  auto* label = new QLabel(title);
  label->setBuddy(*parts.begin());
  form.addRow(label, row);
}

}  // namespace blitlens::ui
