#include "ui/export/export_form.hpp"

#include <algorithm>

#include <QCheckBox>
#include <QComboBox>
#include <QDateTime>
#include <QDir>
#include <QFileDialog>
#include <QLineEdit>
#include <QRegularExpression>

#include "core/base/typed_text.hpp"
#include "core/image/region.hpp"
#include "core/media/io/input_kind.hpp"
#include "ui/controls/plain_widgets.hpp"
#include "ui/export/encoder_fields.hpp"
#include "ui/export/extent_fields.hpp"
#include "ui/export/form_rows.hpp"
#include "ui/session/demo_clip.hpp"
#include "ui/session/input_names.hpp"
#include "ui/widget/text.hpp"
#include "ui/widget/theme.hpp"

namespace blitlens::ui {
namespace {

bool supports_codec(const FileType& type, const Codec& codec) {
  return std::ranges::count(type.codecs, codec.name, &Codec::name) > 0;
}

const FileType& usual_type_for(const Codec& codec) {
  return *std::ranges::find_if(file_types(),
                               [&](const FileType& type) { return supports_codec(type, codec); });
}

/// Such as "FFV1, lossless". VP9 is better known by the name of its type of file.
QString codec_label(const Codec& codec) {
  if (usual_type_for(codec).extension == "webm") {
    return to_qt(codec.title) + ", for WebM";
  }
  return to_qt(codec.title) + (codec.is_lossless() ? ", lossless" : "");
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

bool is_still(const ExportSource& source) {
  return source.index && source.index->count() == 1;
}

QString suggested_name(const ExportSource& source) {
  const std::filesystem::path& input = source.setup.input.path;
  const bool has_folder = !is_demo_clip(input) && !is_pipe_camera_or_url(input) &&
                          (!source.setup.tap || QFileInfo(path_to_qt(input)).isFile());
  const QDir folder = has_folder ? QFileInfo(absolute_name(input)).dir() : QDir::home();
  const QString stem = without_extension(stem_of(input));
  if (source.setup.tap) {
    return folder.filePath(stem + QDateTime::currentDateTime().toString("-yyyy-MM-dd-HHmmss") +
                           ".mp4");
  }
  return folder.filePath(stem + (is_still(source) ? "-export.png" : "-export.mp4"));
}

QLabel* new_chain_label(const FilterChain& filters) {
  QStringList names;
  for (const Filter& filter : filters) {
    const std::optional<Rect>& region = filter.region();
    names << (filter.kind() != nullptr ? heading_text(filter.kind()->name)
                                       : path_to_qt(filter.kernel()->path.filename())) +
                 (region ? " in " + to_qt(rect_text(*region)) : QString());
  }
  // A long chain would make the dialog taller than a small screen.
  constexpr qsizetype most_listed = 4;
  if (const qsizetype more = names.size() - most_listed; more > 1) {
    names.resize(most_listed);
    names << QString("and %1 more").arg(more);
  }
  QLabel* label = new_plain_label();
  label->setObjectName("filters");
  label->setText(names.isEmpty() ? "None" : names.join(", "));
  theme::use_secondary_colour(*label);
  return label;
}

}  // namespace

ExportForm::ExportForm(ExportSource source)
    : source_(std::move(source)),
      name_(new_field<QLineEdit>("name")),
      codec_(new_field<QComboBox>("codec")),
      sound_(new_field<QCheckBox>("sound")) {
  for (const Codec& each : codecs()) {
    codec_->addItem(codec_label(each));
  }
  name_->setMinimumWidth(fontMetrics().horizontalAdvance('0') * 44);
  QPushButton* choose = new_button("&Browse…", "browse");

  auto* form = new QFormLayout(this);
  form->setContentsMargins({});
  add_form_row(*form, "Save &as", {name_, choose});
  add_form_row(*form, "C&odec", {codec_, sound_});
  extent_ = new ExtentFields(*form, source_.setup, source_.size, source_.index);
  encoder_ = new EncoderFields(*form, source_.display);
  encoder_->set_codec(codec());
  form->addRow("Filters", new_chain_label(source_.setup.filters));

  connect(choose, &QPushButton::clicked, this, &ExportForm::browse);
  connect(name_, &QLineEdit::textChanged, this, &ExportForm::fit_codec_to_name);
  connect(name_, &QLineEdit::textChanged, this, &ExportForm::update_sound_switch);
  connect(codec_, &QComboBox::currentIndexChanged, this, [this] {
    fit_name_to_codec();
    encoder_->set_codec(codec());
  });
  connect(sound_, &QCheckBox::toggled, this, [this](bool is_checked) {
    if (sound_->isEnabledTo(this)) {
      wants_sound_ = is_checked;
    }
  });
  suggest_another_name();
}

ExportSetup ExportForm::setup() const {
  ExportSetup setup = source_.setup;
  if (name_->text().trimmed().isEmpty()) {
    throw Error("Enter a name for the output file.");
  }
  const QString name = path_to_qt(expand_home(path_from_qt(name_->text().trimmed())));
  setup.output = path_from_qt(QFileInfo(suggested_name(source_)).dir().absoluteFilePath(name));
  // A track that begins late in a broadcast is not in the header, and is kept all the same.
  setup.keeps_sound = sound_->isChecked() || !source_.has_sound;
  extent_->read(setup);
  encoder_->read(setup.encoding);
  return setup;
}

void ExportForm::suggest_another_name() {
  if (name_->text() == suggested_) {
    suggested_ = suggested_name(source_);
    name_->setText(suggested_);
  }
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
  const FileType& usual = usual_type_for(codec());
  name_->setText(without_extension(name_->text()) +
                 (usual.timing == Timing::none && !is_still(source_) ? "-%04d." : ".") +
                 to_qt(usual.extension));
}

void ExportForm::fit_codec_to_name() {
  if (const FileType* type = file_type_of(name_->text());
      type != nullptr && !supports_codec(*type, codec())) {
    codec_->setCurrentIndex(static_cast<int>(type->codecs.data() - codecs().data()));
  }
}

void ExportForm::update_sound_switch() {
  const FileType* type = file_type_of(name_->text());
  const bool holds_sound = type == nullptr || type->holds_audio();
  sound_->setEnabled(source_.has_sound && holds_sound);
  sound_->setChecked(source_.has_sound && holds_sound && wants_sound_);
  if (!source_.has_sound) {
    sound_->setText("The source has no sound");
  } else if (!holds_sound) {
    sound_->setText(QString("No sound in .%1").arg(to_qt(type->extension)));
  } else {
    sound_->setText("With sou&nd");
  }
}

const Codec& ExportForm::codec() const {
  return codecs()[codec_->currentIndex()];
}

}  // namespace blitlens::ui
