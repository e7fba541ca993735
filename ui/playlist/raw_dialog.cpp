#include "ui/playlist/raw_dialog.hpp"

#include <QComboBox>
#include <QDialogButtonBox>
#include <QFileInfo>
#include <QFormLayout>
#include <QLabel>
#include <QPushButton>
#include <QRegularExpression>
#include <QSpinBox>

#include "core/base/error.hpp"
#include "ui/controls/decimal_box.hpp"
#include "ui/widget/text.hpp"

namespace blitlens::ui {
namespace {

QSpinBox* make_length_box(const char* name, int value) {
  auto* box = new QSpinBox;
  box->setObjectName(name);
  box->setRange(1, 65535);
  box->setValue(value);
  return box;
}

}  // namespace

RawDialog::RawDialog(const Input& proposed, QWidget* parent)
    : QDialog(parent),
      proposed_(proposed),
      width_(make_length_box("width", proposed.raw ? proposed.raw->size.width : 1920)),
      height_(make_length_box("height", proposed.raw ? proposed.raw->size.height : 1080)),
      pixel_format_(new QComboBox),
      rate_(new DecimalBox),
      count_(new QLabel) {
  setWindowTitle("Open Raw Frames");
  setAttribute(Qt::WA_DeleteOnClose);
  pixel_format_->setEditable(true);
  pixel_format_->setToolTip("Choose a pixel format, or type any FFmpeg pixel format name.");
  pixel_format_->addItems({"yuv420p", "nv12", "yuv420p10le", "p010le", "yuv422p", "yuyv422",
                           "uyvy422", "yuv444p", "gray", "gray16le", "rgb24", "bgr24", "rgba"});
  if (proposed.raw) {
    pixel_format_->setCurrentText(to_qt(proposed.raw->pixel_format));
  }
  rate_->setDecimals(3);
  rate_->setRange(0.001, 10000);
  rate_->setValue(proposed.rate.value());
  count_->setObjectName("count");
  auto* name = new QLabel(path_to_qt(proposed_.path.filename()));
  for (QLabel* label : {name, count_}) {
    label->setTextFormat(Qt::PlainText);
    label->setWordWrap(true);
  }
  count_->setMinimumSize(320, 2 * fontMetrics().height());

  auto* buttons = new QDialogButtonBox(QDialogButtonBox::Open | QDialogButtonBox::Cancel);
  open_ = buttons->button(QDialogButtonBox::Open);
  auto* form = new QFormLayout(this);
  form->addRow(name);
  form->addRow("&Width", width_);
  form->addRow("&Height", height_);
  form->addRow("&Format", pixel_format_);
  form->addRow("Frame &rate", rate_);
  form->addRow(count_);
  form->addRow(buttons);

  guess_from_name();
  show_count();
  connect(width_, &QSpinBox::valueChanged, this, &RawDialog::show_count);
  connect(height_, &QSpinBox::valueChanged, this, &RawDialog::show_count);
  connect(pixel_format_, &QComboBox::currentTextChanged, this, &RawDialog::show_count);
  connect(buttons, &QDialogButtonBox::accepted, this, &QDialog::accept);
  connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
}

Input RawDialog::input() const {
  Input input = proposed_;
  input.raw = format();
  input.rate = parse_rate(QString::number(rate_->value()).toStdString()).value_or(input.rate);
  return input;
}

RawFormat RawDialog::format() const {
  return {{width_->value(), height_->value()},
          pixel_format_named(pixel_format_->currentText().toStdString())};
}

void RawDialog::guess_from_name() {
  const QString name = path_to_qt(proposed_.path.filename());
  if (const auto size = QRegularExpression(R"((\d+)[xX×](\d+))").match(name); size.hasMatch()) {
    width_->setValue(size.captured(1).toInt());
    height_->setValue(size.captured(2).toInt());
  }
  for (int row = 0; row < pixel_format_->count(); ++row) {
    if (name.contains(pixel_format_->itemText(row).remove("le"), Qt::CaseInsensitive)) {
      pixel_format_->setCurrentIndex(row);
      pixel_format_->setEditText(pixel_format_->itemText(row));
    }
  }
}

void RawDialog::show_count() {
  try {
    const auto each = static_cast<qint64>(frame_bytes(format()));
    const qint64 total = QFileInfo(path_to_qt(proposed_.path)).size();
    count_->setText(total % each == 0
                        ? QString("Whole frames: %1, with nothing left over.").arg(total / each)
                        : QString("Whole frames: %1, with %2 bytes left over. Size or format may "
                                  "be wrong.")
                              .arg(total / each)
                              .arg(total % each));
    open_->setEnabled(total >= each);
  } catch (const Error& error) {
    count_->setText(error.what());
    open_->setEnabled(false);
  }
}

}  // namespace blitlens::ui
