#pragma once

#include <QWidget>

#include "core/export/exporter.hpp"

class QCheckBox;
class QComboBox;
class QLineEdit;

namespace blitlens::ui {

class EncoderFields;
class ExtentFields;

/// The video to export, as the viewer knows it. It supplies the form's initial values.
struct ExportSource {
  ExportSetup setup;        ///< the input, the filters, and the initial range and crop
  Size size;                ///< frame size after rotation
  SharedIndex index;        ///< null until the whole file has been indexed
  DisplaySettings display;  ///< as the viewer shows the picture
  bool has_sound = false;
};

/// A form with a field for each option of `blitlens export`.
class ExportForm : public QWidget {
  Q_OBJECT

 public:
  explicit ExportForm(ExportSource source);

  /// The export that the fields describe. Throws Error if a field is invalid.
  ExportSetup setup() const;
  /// Whether the source is live, so that the export is a recording.
  bool is_recording() const { return source_.setup.tap != nullptr; }
  /// Renews the time in a recording's name, unless the user has changed the name.
  void suggest_another_name();

 private:
  void browse();
  void fit_name_to_codec();
  void fit_codec_to_name();
  void update_sound_switch();
  const Codec& codec() const;

  ExportSource source_;
  QString suggested_;
  QLineEdit* name_;
  QComboBox* codec_;
  QCheckBox* sound_;
  bool wants_sound_ = true;  // the user's choice, for when the type of file allows one
  ExtentFields* extent_ = nullptr;
  EncoderFields* encoder_ = nullptr;
};

}  // namespace blitlens::ui
