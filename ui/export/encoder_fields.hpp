#pragma once

#include <QObject>

#include "core/media/encode/encoding.hpp"

class QCheckBox;
class QComboBox;
class QDoubleSpinBox;
class QFormLayout;
class QSpinBox;

namespace blitlens::ui {

/// The export form's rows for how the pictures are encoded: quality, keyframes, pixel format and
/// the display transform.
class EncoderFields : public QObject {
 public:
  /// Adds the rows to `form`, which then owns this object. `shown` is how the viewer shows the
  /// picture.
  EncoderFields(QFormLayout& form, const DisplaySettings& shown);

  /// Offers what applies to this codec, which is one of `codecs()`.
  void set_codec(const Codec& codec);
  /// Stores the codec and the fields' values. Throws Error if one is invalid.
  void read(EncodingOptions& encoding) const;

 private:
  void set_up_display_fields(const DisplaySettings& shown);
  void update_quality_fields();
  void list_pixel_formats();
  void read_pixel_fields(EncodingOptions& encoding) const;

  const Codec* codec_ = codecs().data();
  QComboBox* quality_;
  QDoubleSpinBox* bitrate_;
  QSpinBox* qp_;
  QSpinBox* jpeg_quality_;
  QSpinBox* gop_;
  QComboBox* pixel_format_;
  QCheckBox* tone_map_;
  QCheckBox* as_displayed_;
  QComboBox* display_range_;
  QDoubleSpinBox* exposure_;
  QComboBox* colormap_;
};

}  // namespace blitlens::ui
