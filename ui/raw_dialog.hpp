#pragma once

#include <QDialog>

#include "core/media/input.hpp"

class QComboBox;
class QDoubleSpinBox;
class QLabel;
class QPushButton;
class QSpinBox;

namespace blitlens::ui {

/// Asks what a file without a header holds, and says how many frames that would make.
class RawDialog : public QDialog {
  Q_OBJECT

 public:
  RawDialog(std::filesystem::path path, QWidget* parent);

  Input input() const;

 private:
  RawFormat format() const;
  void guess_from_name();
  void show_count();

  std::filesystem::path path_;
  QSpinBox* width_;
  QSpinBox* height_;
  QComboBox* pixel_format_;
  QDoubleSpinBox* rate_;
  QLabel* count_;
  QPushButton* open_ = nullptr;
};

}  // namespace blitlens::ui
