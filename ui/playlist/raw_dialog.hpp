#pragma once

#include <QDialog>

#include "core/media/io/input.hpp"

class QComboBox;
class QDoubleSpinBox;
class QLabel;
class QPushButton;
class QSpinBox;

namespace blitlens::ui {

/// Asks for the size, pixel format and frame rate of a headerless file, and shows the frame count
/// that they imply.
class RawDialog : public QDialog {
  Q_OBJECT

 public:
  /// The fields start with the proposed format and rate, except where the file's name gives them.
  RawDialog(const Input& proposed, QWidget* parent);

  Input input() const;

 private:
  RawFormat format() const;
  void guess_from_name();
  void show_count();

  Input proposed_;
  QSpinBox* width_;
  QSpinBox* height_;
  QComboBox* pixel_format_;
  QDoubleSpinBox* rate_;
  QLabel* count_;
  QPushButton* open_ = nullptr;
};

}  // namespace blitlens::ui
