#pragma once

#include <optional>

#include <QWidget>

#include "core/image/geometry.hpp"

class QToolButton;

namespace blitlens::ui {

class RectField;
class Selection;

/// The row of a filter's card in which its region is typed, taken from the selection, shown on the
/// picture, or cleared.
class RegionRow : public QWidget {
  Q_OBJECT

 public:
  /// `card` gives the prefix of the field's name, and gets the focus after typing.
  RegionRow(QWidget& card, Selection& selection);

  /// Updates the controls without emitting `edited`.
  void show_region(const std::optional<Rect>& region);

 signals:
  void edited(const std::optional<blitlens::Rect>& region);
  void failed(const QString& reason);

 private:
  QToolButton* add_button(const char* icon, const QString& name, const QString& description);
  void update_buttons();

  Selection* selection_;
  std::optional<Rect> region_;
  RectField* field_;
  QToolButton* take_ = nullptr;
  QToolButton* show_ = nullptr;
  QToolButton* clear_ = nullptr;
};

}  // namespace blitlens::ui
