#include "ui/help.hpp"

#include <QAction>
#include <QApplication>
#include <QDialog>
#include <QDialogButtonBox>
#include <QFormLayout>
#include <QLabel>
#include <QMessageBox>

#include "ui/theme.hpp"

namespace blitlens::ui {
namespace {

void add_key(QFormLayout& column, const QAction& action, const QString& meaning) {
  QStringList keys;
  for (const QKeySequence& key : action.shortcuts()) {
    keys.append(key.toString(QKeySequence::NativeText));
  }
  auto* label = new QLabel(QString("<b>%1</b>").arg(keys.join("</b> or <b>")));
  column.addRow(label, new QLabel(meaning));
}

}  // namespace

void show_keys(QWidget* parent, const QList<QAction*>& actions) {
  auto* dialog = new QDialog(parent);
  dialog->setObjectName("keys");
  dialog->setWindowTitle("Keys");
  dialog->setAttribute(Qt::WA_DeleteOnClose);

  auto* commands = new QFormLayout;
  auto* strategies = new QFormLayout;
  for (const QAction* action : actions) {
    if (action->shortcut().isEmpty()) {
      continue;
    }
    if (action->actionGroup() != nullptr) {
      add_key(*strategies, *action, action->objectName());
    } else {
      add_key(*commands, *action, action->statusTip());
    }
  }
  auto* columns = new QHBoxLayout;
  columns->setSpacing(36);
  for (QFormLayout* column : {commands, strategies}) {
    column->setLabelAlignment(Qt::AlignRight);
    column->setHorizontalSpacing(14);
    column->setVerticalSpacing(6);
    columns->addLayout(column);
  }

  auto* buttons = new QDialogButtonBox(QDialogButtonBox::Close);
  QObject::connect(buttons, &QDialogButtonBox::rejected, dialog, &QDialog::close);
  auto* layout = new QVBoxLayout(dialog);
  layout->setContentsMargins(22, 18, 22, 14);
  layout->addLayout(columns);
  layout->addWidget(buttons);
  dialog->open();
}

void show_about(QWidget* parent) {
  auto* box = new QMessageBox(parent);
  box->setAttribute(Qt::WA_DeleteOnClose);
  box->setWindowTitle("About Blitlens");
  box->setIconPixmap(theme::icon("blitlens").pixmap(64));
  box->setText(QString("<h3>Blitlens %1</h3>"
                       "<p>A video viewer that shows where every frame's bytes travel.</p>"
                       "<p>MIT licence. Linked with a GPL build of FFmpeg, the program as a whole "
                       "falls under the GPL.</p>")
                   .arg(QApplication::applicationVersion()));
  box->open();
}

}  // namespace blitlens::ui
