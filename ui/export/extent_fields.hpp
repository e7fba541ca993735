#pragma once

#include <QObject>

#include "core/export/exporter.hpp"

class QComboBox;
class QFormLayout;
class QLabel;
class QLineEdit;
class QSpinBox;

namespace blitlens::ui {

/// The export form's rows for how much is exported: the range or a recording's duration, the
/// crop, the size and the rate.
class ExtentFields : public QObject {
 public:
  /// Adds the rows to `form`, which then owns this object. `size` is the upright picture's, and
  /// `index` may be null.
  ExtentFields(QFormLayout& form, const ExportSetup& initial, Size size, SharedIndex index);

  /// Stores the fields' values. Throws Error if one is invalid.
  void read(ExportSetup& setup) const;

 private:
  void add_range(QFormLayout& form, const ExportSetup& initial);
  void add_duration(QFormLayout& form);
  std::optional<Duration> duration() const;
  void read_range(ExportSetup& setup) const;
  std::optional<Rect> crop() const;
  void show_span();
  void fit_size_to_crop();
  void fit_height_to_width();

  Size picture_;
  Size unscaled_;  // the size of the last valid crop, or else of the picture
  SharedIndex index_;
  // A file has the first three, and a live source the fourth.
  QLineEdit* from_ = nullptr;
  QLineEdit* to_ = nullptr;
  QLabel* span_ = nullptr;
  QLineEdit* duration_ = nullptr;
  QLineEdit* crop_;
  QSpinBox* width_;
  QSpinBox* height_;
  QComboBox* rate_;
};

}  // namespace blitlens::ui
