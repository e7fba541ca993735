#include "ui/export/export_dialog.hpp"

#include <algorithm>
#include <csignal>

#include <QApplication>
#include <QLabel>
#include <QMessageBox>
#include <QProgressBar>
#include <QPushButton>
#include <QScreen>
#include <QScrollArea>
#include <QVBoxLayout>

#include "core/backends/common/abandonable.hpp"
#include "ui/controls/plain_widgets.hpp"
#include "ui/session/signal_guard.hpp"
#include "ui/widget/text.hpp"
#include "ui/widget/theme.hpp"

namespace blitlens::ui {
namespace {

constexpr int progress_steps = 1000;

void set_text_colour(QLabel& label, const QColor& colour) {
  QPalette palette = label.palette();
  palette.setColor(QPalette::WindowText, colour);
  label.setPalette(palette);
}

}  // namespace

ExportDialog::ExportDialog(ExportSource source, QWidget* parent)
    : QDialog(parent),
      form_(new ExportForm(std::move(source))),
      progress_(new QProgressBar),
      notices_(new_plain_label()),
      saved_(new_plain_label()),
      message_(new_plain_label()),
      outcome_(new QScrollArea),
      start_(new_button(form_->is_recording() ? "R&ecord" : "&Export", "start")),
      close_(new_button({}, "close")) {
  setWindowTitle(form_->is_recording() ? "Record" : "Export");
  setAttribute(Qt::WA_DeleteOnClose);
  notices_->setObjectName("notices");
  message_->setObjectName("message");
  message_->setTextInteractionFlags(Qt::TextSelectableByMouse);
  set_text_colour(*notices_, theme::warning);
  saved_->setObjectName("saved");
  set_text_colour(*saved_, theme::good);
  QFont bold = saved_->font();
  bold.setBold(true);
  saved_->setFont(bold);
  start_->setDefault(true);
  progress_->setMinimumWidth(fontMetrics().horizontalAdvance('0') * 40);

  auto* texts = new QVBoxLayout(new QWidget);
  texts->setContentsMargins({});
  texts->addWidget(saved_);
  texts->addWidget(message_);
  texts->addWidget(notices_);
  outcome_->setWidget(texts->parentWidget());
  outcome_->setWidgetResizable(true);
  outcome_->setFrameShape(QFrame::NoFrame);
  outcome_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  outcome_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);

  auto* buttons = new QHBoxLayout;
  buttons->addStretch();
  buttons->addWidget(close_);
  buttons->addWidget(start_);
  auto* layout = new QVBoxLayout(this);
  layout->setSpacing(10);
  layout->setSizeConstraint(QLayout::SetFixedSize);
  for (QWidget* part : std::initializer_list<QWidget*>{form_, progress_, outcome_}) {
    layout->addWidget(part);
  }
  layout->addLayout(buttons);
  update_controls();

  connect(start_, &QPushButton::clicked, this, [this] { start(false); });
  // After an export, Enter closes the dialog, until the user goes back to the form for another.
  connect(qApp, &QApplication::focusChanged, form_, [this](QWidget* /*old*/, QWidget* now) {
    if (form_->isAncestorOf(now)) {
      start_->setDefault(true);
    }
  });
  connect(close_, &QPushButton::clicked, this, [this] {
    if (!thread_.request_stop() && !is_running()) {
      reject();
    }
  });
}

void ExportDialog::reject() {
  if (form_->is_recording() && is_running()) {
    thread_.request_stop();
  } else {
    QDialog::reject();
  }
}

void ExportDialog::start(bool overwrite) {
  notices_->clear();
  saved_->clear();
  ExportSetup setup;
  try {
    setup = form_->setup();
  } catch (const Error& error) {
    show_outcome({error.what(), true});
    return;
  }
  setup.encoding.overwrite = overwrite;
  progress_->setRange(0, 0);
  set_text_colour(*message_, theme::text);
  message_->setText(form_->is_recording() ? "Waiting for the next frame" : "Starting");
  thread_ = std::jthread([this, setup](const std::stop_token& cancel) {
    std::stop_source stop;
    const std::stop_callback on_cancel(cancel, [&stop] { stop.request_stop(); });
    const Outcome outcome = run(setup, stop);
    if (const int signal = SignalGuard::caught()) {
      std::ignore = std::raise(signal);  // the file has been removed or finished by now
    }
    QMetaObject::invokeMethod(this, [this, outcome] { show_outcome(outcome); });
  });
  update_controls();
  close_->setFocus();
}

ExportDialog::Outcome ExportDialog::run(const ExportSetup& setup, std::stop_source stop) {
  const SignalGuard signal_guard([&stop] { stop.request_stop(); });
  const auto on_progress = [this](const ExportProgress& progress) {
    if (progress.recorded) {
      SignalGuard::note_progress();
    }
    QMetaObject::invokeMethod(this, [this, progress] { show_progress(progress); });
  };
  const auto on_notice = [this](const std::string& notice) {
    QMetaObject::invokeMethod(this, [this, notice] {
      notices_->setText((notices_->text() + "\nNote: " + to_qt(notice)).trimmed());
      update_controls();
    });
  };
  try {
    std::optional<ExportReport> report;
    run_on_abandonable_thread(
        [&] { report = run_export(setup, {on_progress, on_notice, stop.get_token()}); });
    if (!report) {
      return {"Cancelled. Nothing was written."};
    }
    const QString failure = report->failure.empty()
                                ? ""
                                : "The recording ended early: " + to_qt(report->failure) + '\n';
    return {.message =
                failure + (report->recorded ? "Recorded " : "Exported ") + to_qt(describe(*report)),
            .has_failed = !failure.isEmpty(),
            .saved_name = path_to_qt(setup.output.filename())};
  } catch (const FileExists& error) {
    return {error.what(), true, true};
  } catch (const Unavailable& error) {
    return {to_qt(fmt::format("{}; {}", error.what(), error.refusal().fix)), true};
  } catch (const std::exception& error) {
    return {error.what(), true};
  }
}

void ExportDialog::show_progress(const ExportProgress& progress) {
  progress_->setMaximum(progress.has_end() ? progress_steps : 0);
  progress_->setValue(static_cast<int>(progress.fraction() * progress_steps));
  message_->setText(to_qt(describe(progress)));
}

void ExportDialog::show_outcome(const Outcome& outcome) {
  thread_ = {};
  const bool is_saved = !outcome.saved_name.isEmpty();
  saved_->setText(is_saved ? "Saved " + outcome.saved_name : "");
  const QColor usual = is_saved ? theme::secondary_text : theme::text;
  set_text_colour(*message_, outcome.has_failed ? theme::rose : usual);
  message_->setText(outcome.file_exists ? "" : outcome.message);
  if (is_saved && form_->is_recording()) {
    form_->suggest_another_name();
  }
  update_controls();
  (is_saved ? close_ : start_)->setDefault(true);
  if (outcome.file_exists) {
    ask_to_replace(outcome.message);
  }
}

void ExportDialog::ask_to_replace(const QString& message) {
  auto* box = new QMessageBox(QMessageBox::Warning, windowTitle(), message + ". Replace it?",
                              QMessageBox::Cancel, this);
  box->setAttribute(Qt::WA_DeleteOnClose);
  box->setTextFormat(Qt::PlainText);
  box->setDefaultButton(QMessageBox::Cancel);
  QPushButton* replace = box->addButton("&Replace", QMessageBox::DestructiveRole);
  replace->setObjectName("replace");
  connect(replace, &QPushButton::clicked, this, [this] { start(true); });
  box->open();
}

void ExportDialog::update_controls() {
  form_->setEnabled(!is_running());
  if (form_->is_recording()) {
    form_->setVisible(!is_running());  // it would cover the live picture
  }
  start_->setEnabled(!is_running());
  const char* stop = form_->is_recording() ? "&Stop" : "&Cancel";
  close_->setText(is_running() ? stop : "&Close");
  progress_->setVisible(is_running());
  for (QLabel* label : {saved_, message_, notices_}) {
    label->setVisible(!label->text().isEmpty());
  }
  fit_outcome();
}

/// Gives the message and the notices the height that they need, as far as the screen has room.
void ExportDialog::fit_outcome() {
  outcome_->setVisible(!message_->isHidden() || !notices_->isHidden());
  const int line = fontMetrics().lineSpacing();
  const int lines_of_other_parts = 10;  // the title bar, the progress bar, the buttons and margins
  const int room = screen()->availableGeometry().height() - form_->sizeHint().height() -
                   (lines_of_other_parts * line);
  const int wide =
      form_->is_recording() && is_running() ? progress_->minimumWidth() : form_->sizeHint().width();
  const int needed = outcome_->widget()->layout()->totalHeightForWidth(wide);
  outcome_->setFixedHeight(std::clamp(needed, line, std::max(room, 2 * line)));

  // The dialog grows downwards, which must not push its buttons off the screen.
  layout()->activate();
  const int overhang = frameGeometry().bottom() - screen()->availableGeometry().bottom();
  if (isVisible() && overhang > 0) {
    move(x(), std::max(y() - overhang, screen()->availableGeometry().top()));
  }
}

}  // namespace blitlens::ui
