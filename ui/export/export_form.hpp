#pragma once

#include <QWidget>

#include "core/export/exporter.hpp"

class QCheckBox;
class QComboBox;
class QDoubleSpinBox;
class QLineEdit;
class QSpinBox;

namespace blitlens::ui {

/// The video to export, as the viewer knows it. It supplies the form's initial values.
struct ExportSource {
  ExportSetup setup;  ///< the input, the filters and the initial frame range
  Size size;          ///< frame size after rotation
  std::optional<FrameNumber> count;
  DisplaySettings display;  ///< as the viewer shows the picture
};

/// A form with a field for each option of `blitlens export`.
class ExportForm : public QWidget {
  Q_OBJECT

 public:
  explicit ExportForm(ExportSource source);

  /// The export that the fields describe. Throws Error if a field is invalid.
  ExportSetup setup() const;

 private:
  void lay_out();
  void browse();
  void fit_name_to_codec();
  void fit_codec_to_name();
  void update_quality_fields();
  void list_pixel_formats();
  void set_up_display_fields();
  void read_pixel_fields(EncodingOptions& encoding) const;
  const Codec& codec() const;

  ExportSource source_;
  QLineEdit* name_;
  QComboBox* codec_;
  QSpinBox* from_;
  QSpinBox* to_;
  QSpinBox* width_;
  QSpinBox* height_;
  QComboBox* rate_;
  QComboBox* quality_;
  QDoubleSpinBox* bitrate_;
  QSpinBox* qp_;
  QSpinBox* gop_;
  QComboBox* pixel_format_;
  QCheckBox* tone_map_;
  QCheckBox* as_displayed_;
  QComboBox* display_range_;
  QDoubleSpinBox* exposure_;
  QComboBox* colormap_;
};

}  // namespace blitlens::ui
