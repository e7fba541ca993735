#include "ui/window/help.hpp"

#include <QApplication>
#include <QClipboard>
#include <QDialog>
#include <QDialogButtonBox>
#include <QMessageBox>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QScreen>
#include <QVBoxLayout>

#include "ui/session/capability_probe.hpp"
#include "ui/widget/text.hpp"
#include "ui/widget/theme.hpp"
#include "ui/window/key_list.hpp"
#include "ui/window/window_size.hpp"

namespace blitlens::ui {
namespace {

/// Opens a dialog that holds `contents` and a Close button. Returns the button box, so that the
/// caller can add to it.
QDialogButtonBox& open_dialog(QWidget* parent, const QString& title, QWidget* contents) {
  auto* dialog = new QDialog(parent);
  dialog->setObjectName(title.toLower());
  dialog->setWindowTitle(title);
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  auto* buttons = new QDialogButtonBox(QDialogButtonBox::Close);
  QObject::connect(buttons, &QDialogButtonBox::rejected, dialog, &QDialog::close);
  auto* layout = new QVBoxLayout(dialog);
  layout->addWidget(contents);
  layout->addWidget(buttons);
  dialog->resize(
      dialog->sizeHint().boundedTo(room_for_a_window(dialog->screen()->availableSize())));
  dialog->open();
  return *buttons;
}

}  // namespace

void show_keys(QWidget* parent, const Actions& actions) {
  open_dialog(parent, "Keys", new_key_list(actions));
}

void show_diagnostics(QWidget* parent, const CapabilityProbe& capability_probe) {
  auto* text = new QPlainTextEdit;
  text->setReadOnly(true);
  text->setFont(theme::monospace(12));
  text->setLineWrapMode(QPlainTextEdit::NoWrap);
  text->setPlaceholderText("Checking which strategies are available…");
  text->setMinimumSize(QSize(900, 520).boundedTo(parent->screen()->availableSize() * 3 / 4));

  QPushButton* copy =
      open_dialog(parent, "Diagnostics", text).addButton("&Copy", QDialogButtonBox::ActionRole);
  copy->setObjectName("copy");
  QObject::connect(copy, &QPushButton::clicked, text, [text, copy] {
    QApplication::clipboard()->setText(text->toPlainText());
    copy->setText("Copied");
  });
  const auto fill = [text, copy, &capability_probe] {
    copy->setEnabled(capability_probe.is_complete());
    text->setPlainText(capability_probe.is_complete() ? to_qt(to_text(capability_probe.diagnosis()))
                                                      : "");
  };
  QObject::connect(&capability_probe, &CapabilityProbe::completed, text, fill);
  fill();
}

void show_about(QWidget* parent) {
  auto* box = new QMessageBox(parent);
  box->setAttribute(Qt::WA_DeleteOnClose);
  box->setWindowTitle("About Blitlens");
  box->setIconPixmap(theme::icon("blitlens").pixmap(64));
  box->setText(
      QString("<h3>Blitlens %1</h3>"
              "<p>A video viewer that shows where every frame's bytes travel.</p>"
              "<p>MIT licence. When linked with a GPL build of FFmpeg, the program as a whole "
              "falls under the GPL.</p>")
          .arg(QApplication::applicationVersion()));
  box->open();
}

}  // namespace blitlens::ui
