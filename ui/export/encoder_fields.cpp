#include "ui/export/encoder_fields.hpp"

#include <cmath>

#include <QCheckBox>
#include <QComboBox>

#include "core/image/view_settings.hpp"
#include "ui/controls/decimal_box.hpp"
#include "ui/export/form_rows.hpp"
#include "ui/widget/text.hpp"

namespace blitlens::ui {
namespace {

enum Quality : std::uint8_t { automatic_quality, by_bitrate, by_qp };

}  // namespace

EncoderFields::EncoderFields(QFormLayout& form, const DisplaySettings& shown)
    : QObject(&form),
      quality_(new_field<QComboBox>("quality")),
      bitrate_(new_field<DecimalBox>("bitrate")),
      qp_(new_number("qp", 0, codec_->highest_qp, 20)),
      jpeg_quality_(new_number("jpeg quality", 1, 100, EncodingOptions::default_quality)),
      gop_(new_number("gop", 0, 10000, 0)),
      pixel_format_(new_field<QComboBox>("pixel format")),
      tone_map_(new_field<QCheckBox>("tone map")),
      as_displayed_(new_field<QCheckBox>("as displayed")),
      display_range_(new_field<QComboBox>("display range")),
      exposure_(new_field<DecimalBox>("exposure")),
      colormap_(new_field<QComboBox>("colour map")) {
  quality_->addItems({"Automatic", "By bitrate", "By quantiser"});
  bitrate_->setRange(0.01, EncodingOptions::highest_bitrate / 1e6);
  bitrate_->setValue(8);
  bitrate_->setSuffix(" Mbit/s");
  qp_->setToolTip("0 gives the best quality, and the highest value the smallest file.");
  jpeg_quality_->setToolTip("100 gives the best quality, and 1 the smallest file.");
  gop_->setSpecialValueText("Automatic");
  gop_->setPrefix("Every ");
  pixel_format_->setToolTip(
      "Automatic keeps the source's depth, chroma and alpha where the codec can.");
  tone_map_->setText("&Tone-map HDR to SDR");
  tone_map_->setToolTip("Also converts wide-gamut colour and ICC profiles to sRGB.");
  set_up_display_fields(shown);

  add_form_row(form, "&Quality", {quality_, bitrate_, qp_, jpeg_quality_});
  add_form_row(form, "&Keyframes", {gop_});
  add_form_row(form, "Pi&xel format", {pixel_format_, tone_map_});
  form.addRow("", as_displayed_);
  add_form_row(form, "Displa&y range", {display_range_, exposure_, colormap_});
  connect(quality_, &QComboBox::currentIndexChanged, this, &EncoderFields::update_quality_fields);
}

void EncoderFields::set_codec(const Codec& codec) {
  codec_ = &codec;
  if (codec.has_rate_control()) {
    qp_->setMaximum(codec.highest_qp);
  }
  list_pixel_formats();
  update_quality_fields();
}

void EncoderFields::read(EncodingOptions& encoding) const {
  encoding.codec = codec_->name;
  read_pixel_fields(encoding);
  if (codec_->compression == Compression::jpeg) {
    encoding.quality = jpeg_quality_->value();
  }
  if (!codec_->has_rate_control()) {
    return;
  }
  if (quality_->currentIndex() == by_bitrate) {
    encoding.bitrate = std::llround(bitrate_->value() * 1e6);
  } else if (quality_->currentIndex() == by_qp) {
    encoding.qp = qp_->value();
  }
  if (gop_->value() > 0) {
    encoding.gop = gop_->value();
  }
}

void EncoderFields::read_pixel_fields(EncodingOptions& encoding) const {
  if (pixel_format_->currentIndex() > 0) {
    encoding.pixel_format = pixel_format_->currentText().toStdString();
  }
  encoding.tone_map = tone_map_->isChecked();
  if (!as_displayed_->isChecked()) {
    return;
  }
  const std::string typed = display_range_->currentText().toStdString();
  const std::optional<RangeChoice> choice = parse_display_range(typed);
  if (!choice) {
    throw Error(
        "The display range must be Full, Auto or two increasing numbers such as 500:4000, not "
        "'{}'.",
        typed);
  }
  encoding.display = {choice->range, exposure_->value(),
                      all_colormaps.at(colormap_->currentIndex())};
  encoding.range_fit = choice->fit;
  encoding.tone_map = true;  // as on the screen, even if the other settings are the defaults
}

/// Keeps the chosen format if the new codec has it too.
void EncoderFields::list_pixel_formats() {
  const QString chosen = pixel_format_->currentText();
  pixel_format_->clear();
  pixel_format_->addItem("Automatic");
  for (const EncoderFormat& format : formats_of(*codec_)) {
    pixel_format_->addItem(to_qt(format.name));
  }
  pixel_format_->setCurrentText(chosen);
}

/// The fields start with the viewer's settings, but are off, since an export saves the data.
void EncoderFields::set_up_display_fields(const DisplaySettings& shown) {
  as_displayed_->setText("Save the picture as &displayed, not its values");
  display_range_->setEditable(true);
  display_range_->setInsertPolicy(QComboBox::NoInsert);
  display_range_->addItems({"Full", "Auto"});
  display_range_->setToolTip(
      "The values that become black and white, such as 500:4000. Auto takes them from the first "
      "frame.");
  if (shown.range) {
    display_range_->addItem(
        to_qt(fmt::format("{:.9g}:{:.9g}", shown.range->low, shown.range->high)));
    display_range_->setCurrentIndex(display_range_->count() - 1);
  }
  exposure_->setRange(-DisplaySettings::most_exposure, DisplaySettings::most_exposure);
  exposure_->setSuffix(" EV");
  exposure_->setToolTip("Exposure");
  exposure_->setValue(shown.exposure);
  for (const Colormap colormap : all_colormaps) {
    colormap_->addItem(heading_text(name(colormap)));
  }
  colormap_->setToolTip("Colour map");
  colormap_->setCurrentText(heading_text(name(shown.colormap)));
  for (QWidget* field : std::initializer_list<QWidget*>{display_range_, exposure_, colormap_}) {
    field->setEnabled(false);
    connect(as_displayed_, &QCheckBox::toggled, field, &QWidget::setEnabled);
  }
}

void EncoderFields::update_quality_fields() {
  const bool is_video = codec_->has_rate_control();
  const bool is_jpeg = codec_->compression == Compression::jpeg;
  quality_->setEnabled(is_video);
  quality_->setVisible(!is_jpeg);
  gop_->setEnabled(is_video);
  bitrate_->setVisible(is_video && quality_->currentIndex() == by_bitrate);
  qp_->setVisible(is_video && quality_->currentIndex() == by_qp);
  jpeg_quality_->setVisible(is_jpeg);
}

}  // namespace blitlens::ui
