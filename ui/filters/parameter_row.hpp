#pragma once

#include <functional>

#include <QWidget>

#include "core/filters/parameter.hpp"

namespace blitlens::ui {

/// The controls for one filter parameter: a label, and either a slider with a spin box, or a
/// drop-down list.
class ParameterRow : public QWidget {
  Q_OBJECT

 public:
  /// `owner` is the prefix of the controls' object names and accessible names.
  ParameterRow(const QString& owner, const Parameter& parameter);

  /// Updates the controls without emitting `edited`.
  void show_value(double value);

 signals:
  /// The user changed the value. The new value is always valid for the parameter.
  void edited(double value);
  /// A mouse button went down on the slider, or came up again.
  void dragging_changed(bool is_dragging);

 private:
  QList<QWidget*> make_choices(const Parameter& parameter);
  QList<QWidget*> make_slider(const Parameter& parameter);

  std::function<void(double)> set_controls_;
};

}  // namespace blitlens::ui
