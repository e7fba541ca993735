#include "ui/playlist/url_dialog.hpp"

#include <QDialogButtonBox>
#include <QFormLayout>
#include <QLineEdit>
#include <QUrl>

#include "core/media/io/url.hpp"
#include "ui/controls/plain_widgets.hpp"
#include "ui/widget/text.hpp"
#include "ui/widget/theme.hpp"

namespace blitlens::ui {
namespace {

bool needs_password(const QString& url) {
  return is_url(path_from_qt(url)) && lacks_its_secrets(url.toStdString());
}

}  // namespace

UrlDialog::UrlDialog(const QString& proposed, QWidget* parent)
    : QDialog(parent),
      form_(new QFormLayout(this)),
      url_(new QLineEdit(proposed)),
      password_(new QLineEdit),
      hint_(new_plain_label()) {
  setWindowTitle("Open URL");
  setAttribute(Qt::WA_DeleteOnClose);
  url_->setObjectName("url");
  url_->setPlaceholderText("rtsp://user:password@camera.example/stream");
  url_->setMinimumWidth(fontMetrics().horizontalAdvance('0') * 56);
  password_->setObjectName("password");
  password_->setEchoMode(QLineEdit::Password);
  theme::use_secondary_colour(*hint_);
  auto* buttons = new QDialogButtonBox(QDialogButtonBox::Open | QDialogButtonBox::Cancel);
  open_ = buttons->button(QDialogButtonBox::Open);
  form_->addRow("&URL", url_);
  form_->addRow("&Password", password_);
  form_->addRow("", hint_);
  form_->addRow(buttons);
  form_->setSizeConstraint(QLayout::SetFixedSize);

  connect(buttons, &QDialogButtonBox::accepted, this, &UrlDialog::accept);
  connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
  for (const QLineEdit* field : {url_, password_}) {
    connect(field, &QLineEdit::textChanged, this, &UrlDialog::follow_url);
  }
  follow_url();
  (needs_password(proposed) ? password_ : url_)->setFocus();
}

QString UrlDialog::url() const {
  QString typed = url_->text().trimmed();
  if (!needs_password(typed)) {
    return typed;
  }
  // A parameter is passed on as it is, but the password before the host is unescaped.
  const qsizetype mask = typed.indexOf("***");
  const bool is_parameter = typed.at(mask - 1) == '=';
  return typed.replace(
      mask, 3,
      is_parameter ? password_->text() : QString(QUrl::toPercentEncoding(password_->text())));
}

void UrlDialog::accept() {
  if (needs_password(url())) {
    hint_->setText("This URL has several secrets. Type the others in place of ***.");
  } else {
    QDialog::accept();
  }
}

void UrlDialog::follow_url() {
  const QString typed = url_->text().trimmed();
  const bool asks = needs_password(typed);
  form_->setRowVisible(password_, asks);
  hint_->setText(asks ? "Passwords are not stored." : "rtsp, rtp, udp, tcp, srt, http or https");
  open_->setEnabled(is_url(path_from_qt(typed)) && !(asks && password_->text().isEmpty()));
}

}  // namespace blitlens::ui
