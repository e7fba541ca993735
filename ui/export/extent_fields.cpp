#include "ui/export/extent_fields.hpp"

#include <cmath>

#include <QComboBox>
#include <QLineEdit>

#include "core/export/frame_span.hpp"
#include "core/image/crop.hpp"
#include "core/image/region.hpp"
#include "core/media/io/size_limit.hpp"
#include "ui/export/form_rows.hpp"
#include "ui/widget/text.hpp"
#include "ui/widget/theme.hpp"

namespace blitlens::ui {
namespace {

constexpr auto source_rate = "Same as source";

QLineEdit* new_position_field(const char* name, const QString& if_empty,
                              const std::optional<FrameOrTime>& initial) {
  auto* field = new_field<QLineEdit>(name);
  field->setPlaceholderText(if_empty);
  field->setToolTip("A frame number, or a time such as 1:23.5 or 90s.");
  if (initial) {
    field->setText(is_time(initial) ? to_qt(position_text(*initial))
                                    : QString::number(std::get<FrameNumber>(*initial)));
  }
  return field;
}

std::optional<FrameOrTime> position_in(const QLineEdit& field) {
  const std::string text = field.text().trimmed().toStdString();
  const std::optional<FrameOrTime> position = parse_frame_or_time(text);
  if (!position && !text.empty()) {
    throw Error("The range takes frame numbers, or times such as 1:23.5 or 90s, not '{}'.", text);
  }
  return position;
}

}  // namespace

ExtentFields::ExtentFields(QFormLayout& form, const ExportSetup& initial, Size size,
                           SharedIndex index)
    : QObject(&form),
      picture_(size),
      unscaled_(size),
      index_(std::move(index)),
      crop_(new_field<QLineEdit>("crop")),
      width_(new_number("width", 1, longest_side, size.width)),
      height_(new_number("height", 1, longest_side, size.height)),
      rate_(new_field<QComboBox>("rate")) {
  crop_->setPlaceholderText("None, or WxH+X+Y");
  crop_->setToolTip("The part of the picture to keep, such as 640x360+100+50.");
  crop_->setClearButtonEnabled(true);
  width_->setToolTip("Changing the width keeps the aspect ratio. Edit the height to change it.");
  rate_->setEditable(true);
  rate_->setInsertPolicy(QComboBox::NoInsert);
  rate_->addItems({source_rate, "24", "25", "30000/1001", "30", "50", "60"});
  rate_->setToolTip("Choose or type a frame rate. Frames are dropped or repeated to reach it.");

  if (initial.tap) {
    add_duration(form);
  } else {
    add_range(form, initial);
  }
  add_form_row(form, "Cro&p", {crop_});
  add_form_row(form, "&Size", {width_, new QLabel("×"), height_});
  add_form_row(form, "Frame &rate", {rate_});

  connect(crop_, &QLineEdit::textChanged, this, &ExtentFields::fit_size_to_crop);
  connect(width_, &QSpinBox::valueChanged, this, &ExtentFields::fit_height_to_width);
  crop_->setText(initial.crop ? to_qt(rect_text(*initial.crop)) : "");
}

void ExtentFields::add_range(QFormLayout& form, const ExportSetup& initial) {
  from_ = new_position_field(
      "from", "The start",
      initial.from != FrameOrTime{} ? std::optional(initial.from) : std::nullopt);
  to_ = new_position_field("to", "The end", initial.to);
  span_ = new_field<QLabel>("span");
  span_->setTextFormat(Qt::PlainText);
  // A long message must not widen the dialog while the user types.
  span_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
  theme::use_secondary_colour(*span_);
  add_form_row(form, "&Frames or times", {from_, new QLabel("to"), to_});
  form.addRow("", span_);
  for (const QLineEdit* field : {from_, to_}) {
    connect(field, &QLineEdit::textChanged, this, &ExtentFields::show_span);
  }
  show_span();
}

void ExtentFields::add_duration(QFormLayout& form) {
  duration_ = new_field<QLineEdit>("duration");
  duration_->setPlaceholderText("Until you stop it");
  duration_->setToolTip("Seconds, or a time such as 1:30.");
  add_form_row(form, "D&uration", {duration_});
}

std::optional<Duration> ExtentFields::duration() const {
  const std::string text = duration_->text().trimmed().toStdString();
  if (text.empty()) {
    return std::nullopt;
  }
  for (const std::string& time : {text, text + 's'}) {
    const FrameOrTime parsed = parse_frame_or_time(time).value_or(FrameOrTime{});
    if (const Duration* length = std::get_if<Duration>(&parsed);
        length != nullptr && *length > Duration{}) {
      return *length;
    }
  }
  throw Error("The duration takes seconds, or a time such as 1:30, not '{}'.", text);
}

void ExtentFields::read(ExportSetup& setup) const {
  if (duration_ != nullptr) {
    setup.duration = duration();
  } else {
    read_range(setup);
  }
  setup.crop = crop();
  if (const Size size{width_->value(), height_->value()}; size != unscaled_) {
    setup.encoding.size = size;
  }
  if (const std::string rate = rate_->currentText().trimmed().toStdString(); rate != source_rate) {
    setup.rate = parse_rate(rate);
    if (!setup.rate) {
      throw Error("The frame rate must be a number such as 25 or 30000/1001, not '{}'.", rate);
    }
  }
}

void ExtentFields::read_range(ExportSetup& setup) const {
  setup.from = position_in(*from_).value_or(FrameOrTime{});
  setup.to = position_in(*to_);
}

std::optional<Rect> ExtentFields::crop() const {
  const std::string text = crop_->text().trimmed().toStdString();
  if (text.empty()) {
    return std::nullopt;
  }
  const Rect rect = parse_rect(text, "The crop");
  check_crop(rect, picture_);
  return rect;
}

/// Says which frames and times the range comes to, as far as the file has been indexed.
void ExtentFields::show_span() {
  std::string text = "Frame numbers, or times such as 1:23.5 or 90s";
  try {
    ExportSetup setup;
    read_range(setup);
    if (index_) {
      const FrameSpan span = frame_span_of(setup.from, setup.to, index_.get());
      const FrameNumber final_frame = index_->count() - 1;
      const FrameNumber last = std::min(span.last.value_or(final_frame), final_frame);
      text = span.first > final_frame
                 ? fmt::format("The last frame is {}", final_frame)
                 : fmt::format("Frames {} to {}, from {} to {}", span.first, last,
                               time_text(span.start.value_or(index_->time_of(span.first))),
                               time_text(span.end.value_or(index_->time_of(last + 1))));
    }
  } catch (const Error& error) {
    text = error.what();
  }
  const QString sentence = to_qt(text);
  span_->setText(sentence.left(1).toUpper() + sentence.mid(1));
}

void ExtentFields::fit_size_to_crop() {
  try {
    unscaled_ = crop().value_or(Rect{.size = picture_}).size;
  } catch (const Error&) {
    return;  // it is still being typed, and `read` reports it otherwise
  }
  width_->setValue(unscaled_.width);
  height_->setValue(unscaled_.height);
}

void ExtentFields::fit_height_to_width() {
  const int width = width_->value();
  const double height = static_cast<double>(width) * unscaled_.height / unscaled_.width;
  height_->setValue(width == unscaled_.width ? unscaled_.height
                                             : 2 * static_cast<int>(std::lround(height / 2)));
}

}  // namespace blitlens::ui
