#include "ui/export/export_form.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include <QCheckBox>
#include <QComboBox>
#include <QDir>
#include <QFileDialog>
#include <QFormLayout>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>
#include <QRegularExpression>
#include <QSpinBox>

#include "core/base/typed_text.hpp"
#include "core/image/view_settings.hpp"
#include "core/media/io/size_limit.hpp"
#include "ui/controls/decimal_box.hpp"
#include "ui/session/demo_clip.hpp"
#include "ui/widget/text.hpp"
#include "ui/widget/theme.hpp"

namespace blitlens::ui {
namespace {

enum Quality : std::uint8_t { automatic_quality, by_bitrate, by_qp };

constexpr auto source_rate = "Same as source";
constexpr int to_the_end = -1;

template <class Field>
Field* new_field(const char* name) {
  auto* field = new Field;
  field->setObjectName(name);
  return field;
}

QSpinBox* new_number(const char* name, int lowest, FrameNumber highest, FrameNumber value) {
  auto* box = new_field<QSpinBox>(name);
  box->setRange(lowest, static_cast<int>(highest));
  box->setValue(static_cast<int>(value));
  return box;
}

/// Adds a labelled row of widgets. The label's mnemonic focuses the first widget.
void add_form_row(QFormLayout& form, const QString& title, std::initializer_list<QWidget*> parts) {
  auto* row = new QHBoxLayout;
  for (QWidget* field : parts) {
    const bool is_fixed = field->inherits("QLabel") || field->inherits("QPushButton");
    row->addWidget(field, is_fixed ? 0 : 1);
  }
  auto* label = new QLabel(title);
  label->setBuddy(*parts.begin());
  form.addRow(label, row);
}

bool supports_codec(const FileType& type, const Codec& codec) {
  return std::ranges::count(type.codecs, codec.name, &Codec::name) > 0;
}

/// The file type that matches the extension of `name`, or null if there is none.
const FileType* file_type_of(const QString& name) {
  const std::string suffix = QFileInfo(name.trimmed()).suffix().toLower().toStdString();
  const auto found = std::ranges::find(file_types(), suffix, &FileType::extension);
  return found != file_types().end() ? &*found : nullptr;
}

QString without_extension(QString name) {
  name = name.trimmed();
  if (const FileType* type = file_type_of(name)) {
    name.chop(std::ssize(type->extension) + 1);
  }
  return name.remove(QRegularExpression("-?%(0[0-9]{1,2})?d$|\\*"));
}

QString suggested_name(const std::filesystem::path& input) {
  const QDir folder = is_demo_clip(input) ? QDir::home() : QFileInfo(absolute_name(input)).dir();
  return folder.filePath(without_extension(QFileInfo(title_of(input)).completeBaseName()) +
                         "-export.mp4");
}

FrameNumber last_frame_of(const ExportSource& source) {
  return source.count.value_or(std::numeric_limits<int>::max()) - 1;
}

QLabel* new_chain_label(const FilterChain& filters) {
  QStringList names;
  for (const Filter& filter : filters) {
    names << (filter.kind() != nullptr ? heading_text(filter.kind()->name)
                                       : path_to_qt(filter.kernel()->path.filename()));
  }
  auto* label = new QLabel(names.isEmpty() ? "None" : names.join(", "));
  label->setTextFormat(Qt::PlainText);
  label->setWordWrap(true);
  theme::use_secondary_colour(*label);
  return label;
}

}  // namespace

ExportForm::ExportForm(ExportSource source)
    : source_(std::move(source)),
      name_(new_field<QLineEdit>("name")),
      codec_(new_field<QComboBox>("codec")),
      from_(new_number("from", 0, last_frame_of(source_), source_.setup.from)),
      to_(new_number("to", to_the_end, last_frame_of(source_),
                     source_.setup.to.value_or(source_.count.value_or(0) - 1))),
      width_(new_number("width", 1, longest_side, source_.size.width)),
      height_(new_number("height", 1, longest_side, source_.size.height)),
      rate_(new_field<QComboBox>("rate")),
      quality_(new_field<QComboBox>("quality")),
      bitrate_(new_field<DecimalBox>("bitrate")),
      qp_(new_number("qp", 0, EncodingOptions::highest_qp, 20)),
      gop_(new_number("gop", 0, 10000, 0)),
      pixel_format_(new_field<QComboBox>("pixel format")),
      tone_map_(new_field<QCheckBox>("tone map")),
      as_displayed_(new_field<QCheckBox>("as displayed")),
      display_range_(new_field<QComboBox>("display range")),
      exposure_(new_field<DecimalBox>("exposure")),
      colormap_(new_field<QComboBox>("colour map")) {
  name_->setText(suggested_name(source_.setup.input.path));
  for (const Codec& each : codecs()) {
    codec_->addItem(to_qt(each.title) + (each.is_lossless() ? ", lossless" : ""));
  }
  to_->setSpecialValueText("the end");
  width_->setToolTip("Changing the width keeps the aspect ratio. Edit the height to change it.");
  rate_->setEditable(true);
  rate_->setInsertPolicy(QComboBox::NoInsert);
  rate_->addItems({source_rate, "24", "25", "30000/1001", "30", "50", "60"});
  rate_->setToolTip("Choose or type a frame rate. Frames are dropped or repeated to reach it.");
  quality_->addItems({"Automatic", "By bitrate", "By quantiser"});
  bitrate_->setRange(0.01, EncodingOptions::highest_bitrate / 1e6);
  bitrate_->setValue(8);
  bitrate_->setSuffix(" Mbit/s");
  qp_->setToolTip("0 gives the best quality, and 51 the smallest file.");
  gop_->setSpecialValueText("Automatic");
  gop_->setPrefix("Every ");
  pixel_format_->setToolTip(
      "Automatic keeps the source's depth, chroma and alpha where the codec can.");
  tone_map_->setText("&Tone-map HDR to SDR");
  tone_map_->setToolTip("Also converts wide-gamut colour and ICC profiles to sRGB.");
  list_pixel_formats();
  set_up_display_fields();
  lay_out();
  update_quality_fields();

  connect(name_, &QLineEdit::textChanged, this, &ExportForm::fit_codec_to_name);
  connect(codec_, &QComboBox::currentIndexChanged, this, &ExportForm::fit_name_to_codec);
  connect(codec_, &QComboBox::currentIndexChanged, this, &ExportForm::list_pixel_formats);
  for (QComboBox* choice : {codec_, quality_}) {
    connect(choice, &QComboBox::currentIndexChanged, this, &ExportForm::update_quality_fields);
  }
  connect(width_, &QSpinBox::valueChanged, this, [this](int width) {
    const Size size = source_.size;
    const double height = static_cast<double>(width) * size.height / size.width;
    height_->setValue(width == size.width ? size.height
                                          : 2 * static_cast<int>(std::lround(height / 2)));
  });
}

ExportSetup ExportForm::setup() const {
  ExportSetup setup = source_.setup;
  if (name_->text().trimmed().isEmpty()) {
    throw Error("Enter a name for the output file.");
  }
  const QString name = path_to_qt(expand_home(path_from_qt(name_->text().trimmed())));
  setup.output =
      path_from_qt(QFileInfo(suggested_name(setup.input.path)).dir().absoluteFilePath(name));
  setup.from = from_->value();
  const bool is_to_the_end = to_->value() == to_the_end || to_->value() == to_->maximum();
  setup.to = is_to_the_end ? std::nullopt : std::optional<FrameNumber>(to_->value());
  if (const std::string rate = rate_->currentText().trimmed().toStdString(); rate != source_rate) {
    setup.rate = parse_rate(rate);
    if (!setup.rate) {
      throw Error("The frame rate must be a number such as 25 or 30000/1001, not '{}'.", rate);
    }
  }

  EncodingOptions& encoding = setup.encoding;
  encoding.codec = codec().name;
  if (const Size size{width_->value(), height_->value()}; size != source_.size) {
    encoding.size = size;
  }
  read_pixel_fields(encoding);
  if (codec().is_lossless()) {
    return setup;
  }
  if (quality_->currentIndex() == by_bitrate) {
    encoding.bitrate = std::llround(bitrate_->value() * 1e6);
  } else if (quality_->currentIndex() == by_qp) {
    encoding.qp = qp_->value();
  }
  if (gop_->value() > 0) {
    encoding.gop = gop_->value();
  }
  return setup;
}

void ExportForm::read_pixel_fields(EncodingOptions& encoding) const {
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
void ExportForm::list_pixel_formats() {
  const QString chosen = pixel_format_->currentText();
  pixel_format_->clear();
  pixel_format_->addItem("Automatic");
  for (const EncoderFormat& format : formats_of(codec())) {
    pixel_format_->addItem(to_qt(format.name));
  }
  pixel_format_->setCurrentText(chosen);
}

/// The fields start with the viewer's settings, but are off, since an export saves the data.
void ExportForm::set_up_display_fields() {
  const DisplaySettings& shown = source_.display;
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

void ExportForm::lay_out() {
  auto* choose = new_field<QPushButton>("browse");
  choose->setText("&Browse…");
  choose->setAutoDefault(false);
  connect(choose, &QPushButton::clicked, this, &ExportForm::browse);
  name_->setMinimumWidth(fontMetrics().horizontalAdvance('0') * 44);

  auto* form = new QFormLayout(this);
  form->setContentsMargins({});
  add_form_row(*form, "Save &as", {name_, choose});
  add_form_row(*form, "C&odec", {codec_});
  add_form_row(*form, "&Frames", {from_, new QLabel("to"), to_});
  add_form_row(*form, "&Size", {width_, new QLabel("×"), height_});
  add_form_row(*form, "Frame &rate", {rate_});
  add_form_row(*form, "&Quality", {quality_, bitrate_, qp_});
  add_form_row(*form, "&Keyframes", {gop_});
  add_form_row(*form, "&Pixel format", {pixel_format_, tone_map_});
  form->addRow("", as_displayed_);
  add_form_row(*form, "Displa&y range", {display_range_, exposure_, colormap_});
  form->addRow("Filters", new_chain_label(source_.setup.filters));
}

void ExportForm::browse() {
  auto* dialog = new QFileDialog(this, "Export As", name_->text());
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  dialog->setAcceptMode(QFileDialog::AcceptSave);
  dialog->setOption(QFileDialog::DontConfirmOverwrite);  // the export asks instead
  dialog->setDefaultSuffix(QFileInfo(name_->text()).suffix());
  connect(dialog, &QFileDialog::fileSelected, name_, &QLineEdit::setText);
  dialog->open();
}

void ExportForm::fit_name_to_codec() {
  if (const FileType* type = file_type_of(name_->text());
      type != nullptr && supports_codec(*type, codec())) {
    return;
  }
  const FileType& usual = *std::ranges::find_if(
      file_types(), [this](const FileType& type) { return supports_codec(type, codec()); });
  name_->setText(without_extension(name_->text()) +
                 (usual.timing == Timing::none ? "-%04d." : ".") + to_qt(usual.extension));
}

void ExportForm::fit_codec_to_name() {
  if (const FileType* type = file_type_of(name_->text());
      type != nullptr && !supports_codec(*type, codec())) {
    codec_->setCurrentIndex(static_cast<int>(type->codecs.data() - codecs().data()));
  }
}

void ExportForm::update_quality_fields() {
  const bool is_lossy = !codec().is_lossless();
  quality_->setEnabled(is_lossy);
  gop_->setEnabled(is_lossy);
  bitrate_->setVisible(is_lossy && quality_->currentIndex() == by_bitrate);
  qp_->setVisible(is_lossy && quality_->currentIndex() == by_qp);
}

const Codec& ExportForm::codec() const {
  return codecs()[codec_->currentIndex()];
}

}  // namespace blitlens::ui
