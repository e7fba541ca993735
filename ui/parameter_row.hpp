#pragma once

#include <functional>

#include <QWidget>

#include "core/filters/parameter.hpp"

namespace blitlens::ui {

/// A parameter's name, and a slider with its exact value beside it, or a list of its choices.
class ParameterRow : public QWidget {
  Q_OBJECT

 public:
  /// `owner` begins the controls' accessible names.
  ParameterRow(const QString& owner, const Parameter& parameter);

  /// It is no edit.
  void show_value(double value);

 signals:
  /// To a value that the parameter accepts.
  void edited(double value);

 private:
  QList<QWidget*> make_choices(const Parameter& parameter);
  QList<QWidget*> make_slider(const Parameter& parameter);

  std::function<void(double)> set_controls_;
};

}  // namespace blitlens::ui
