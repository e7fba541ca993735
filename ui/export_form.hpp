#pragma once

#include <QWidget>

#include "core/export/exporter.hpp"

class QComboBox;
class QDoubleSpinBox;
class QLineEdit;
class QSpinBox;

namespace blitlens::ui {

/// What the viewer knows of the video that is to be exported.
struct ExportSubject {
  ExportSetup setup;  ///< with the input, the filters, and the range to offer
  Size size;          ///< upright
  std::optional<FrameNumber> count;
};

/// The options of `blitlens export`, as fields.
class ExportForm : public QWidget {
  Q_OBJECT

 public:
  explicit ExportForm(ExportSubject subject);

  /// Throws an Error if a field makes no sense.
  ExportSetup setup() const;

 private:
  void lay_out();
  void browse();
  void fit_name_to_codec();
  void fit_codec_to_name();
  void offer_what_applies();
  const Codec& codec() const;

  ExportSubject subject_;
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
};

}  // namespace blitlens::ui
