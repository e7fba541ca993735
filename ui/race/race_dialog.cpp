#include "ui/race/race_dialog.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include <QCheckBox>
#include <QFileDialog>
#include <QLabel>
#include <QMenu>
#include <QProgressBar>
#include <QPushButton>
#include <QScreen>
#include <QScrollArea>
#include <QSpinBox>
#include <QVBoxLayout>

#include "core/backends/common/abandonable.hpp"
#include "core/base/save_file.hpp"
#include "ui/controls/plain_widgets.hpp"
#include "ui/race/ranking_chart.hpp"
#include "ui/race/sweep_chart.hpp"
#include "ui/session/capability_probe.hpp"
#include "ui/session/input_names.hpp"
#include "ui/session/save.hpp"
#include "ui/widget/text.hpp"
#include "ui/widget/theme.hpp"

namespace blitlens::ui {

RaceDialog::RaceDialog(RaceSetup setup, InputFiles inputs, const CapabilityProbe& capability_probe,
                       QWidget* parent)
    : QDialog(parent),
      setup_(std::move(setup)),
      inputs_(std::move(inputs)),
      capability_probe_(&capability_probe),
      frames_(new QSpinBox),
      sweep_(new QCheckBox("Also time other frame &sizes")),
      start_(new_button({}, "start")),
      progress_(new QProgressBar),
      message_(new_plain_label()),
      scroller_(new QScrollArea),
      results_(new QWidget),
      conclusion_(new_plain_label()),
      heading_(new_plain_label()),
      ranking_(new RankingChart),
      sizes_(new SweepChart),
      save_(new_button("Save &As", "save")),
      use_(new_button("&Use This Strategy", "use")) {
  setWindowTitle("Race");
  setAttribute(Qt::WA_DeleteOnClose);
  frames_->setRange(1, RaceSetup::max_frames);
  frames_->setValue(setup_.frames);
  sweep_->setChecked(setup_.sweep);
  message_->setObjectName("message");
  conclusion_->setObjectName("conclusion");
  conclusion_->setTextInteractionFlags(Qt::TextSelectableByMouse);
  QFont prominent = font();
  prominent.setBold(true);
  conclusion_->setFont(prominent);
  theme::use_secondary_colour(*heading_);
  frames_->setToolTip("How many frames are timed for each strategy. More give a steadier result");
  sweep_->setToolTip("Separates each strategy's fixed cost from its cost per pixel");
  save_->setMenu(new QMenu(save_));
  for (const QString suffix : {"json", "csv", "png"}) {
    save_->menu()
        ->addAction(suffix.toUpper() + "…", this, [this, suffix] { ask_to_save(suffix); })
        ->setObjectName(suffix);
  }
  lay_out();

  connect(start_, &QPushButton::clicked, this, &RaceDialog::start_or_cancel);
  connect(use_, &QPushButton::clicked, this, &RaceDialog::use_selected);
  connect(ranking_, &RankingChart::activated, use_, &QPushButton::click);
  connect(ranking_, &RankingChart::selection_changed, this, [this] {
    sizes_->highlight(ranking_->selected());
    update_controls();
  });
  connect(&capability_probe, &CapabilityProbe::completed, this, &RaceDialog::launch_when_probed);
  connect(this, &QDialog::finished, this, [this] { thread_.request_stop(); });
  start_or_cancel();
}

void RaceDialog::lay_out() {
  auto* controls = new QHBoxLayout;
  auto* frames_label = new QLabel("&Frames");
  frames_label->setBuddy(frames_);
  for (QWidget* widget : std::initializer_list<QWidget*>{frames_label, frames_, sweep_, start_}) {
    controls->addWidget(widget);
    controls->addSpacing(6);
  }
  controls->addWidget(progress_, 1);
  controls->addStretch();

  auto* results = new QVBoxLayout(results_);
  results->setContentsMargins(14, 12, 14, 12);
  results->setSpacing(8);
  for (QWidget* widget : std::initializer_list<QWidget*>{conclusion_, heading_, ranking_, sizes_}) {
    results->addWidget(widget);
  }
  results->addStretch();
  results_->setBackgroundRole(QPalette::Base);
  results_->setMinimumWidth(fontMetrics().horizontalAdvance('0') * 112);
  scroller_->setWidget(results_);
  scroller_->setWidgetResizable(true);
  scroller_->setFrameShape(QFrame::NoFrame);

  QPushButton* close = new_button("Close", "close");
  connect(close, &QPushButton::clicked, this, &QDialog::reject);
  use_->setDefault(true);
  theme::use_secondary_colour(*message_);
  auto* buttons = new QHBoxLayout;
  buttons->addWidget(message_, 1);
  for (QPushButton* button : {save_, close, use_}) {
    buttons->addWidget(button);
  }

  auto* layout = new QVBoxLayout(this);
  layout->addLayout(controls);
  layout->addWidget(scroller_, 1);
  layout->addLayout(buttons);
  resize(1100, 420);
  fit_to_screen();
}

/// Makes the dialog tall enough for its contents, as far as the screen has room.
void RaceDialog::fit_to_screen() {
  constexpr QMargins decoration(10, 40, 10,
                                10);  // the window manager's frame, which is not known yet
  const QRect room = screen()->availableGeometry() - decoration;
  QSize wanted = size();
  if (isVisible()) {
    const int hidden =
        results_->heightForWidth(results_->width()) - scroller_->viewport()->height();
    wanted.rheight() += std::max(hidden, 0);
  }
  resize(wanted.boundedTo(room.size()));
  if (const int below = geometry().bottom() - room.bottom(); isVisible() && below > 0) {
    move(pos() - QPoint(0, below));
  }
}

void RaceDialog::mark_in_use(const Strategy* strategy) {
  ranking_->mark_in_use(strategy);
}

void RaceDialog::start_or_cancel() {
  if (is_running_) {
    if (thread_.joinable()) {
      thread_.request_stop();
    } else {
      show_outcome({}, {});
    }
    return;
  }
  setup_.frames = frames_->value();
  setup_.sweep = sweep_->isChecked();
  is_running_ = true;
  show_progress(0, "checking which strategies are available");
  conclusion_->setText("Finding the fastest strategy…");
  heading_->setText(
      QString("Each available strategy is timed on %1 with the current filters, and its output is "
              "compared with the CPU's. Playback is paused during the race.")
          .arg(setup_.captured ? "the frames just captured" : "the first frames of this video"));
  ranking_->hide();
  sizes_->hide();
  update_controls();
  launch_when_probed();
}

void RaceDialog::launch_when_probed() {
  if (!is_running_ || thread_.joinable() || !capability_probe_->is_complete()) {
    return;
  }
  launched_at_ = Clock::now();
  thread_ =
      std::jthread([this, setup = setup_](const std::stop_token& stop) { race(stop, setup); });
}

void RaceDialog::race(const std::stop_token& stop, const RaceSetup& setup) {
  const auto on_progress = [this](double done, const std::string& doing) {
    QMetaObject::invokeMethod(this, [this, done, doing] { show_progress(done, doing); });
  };
  const auto on_standings = [this](RaceReport standings) {
    QMetaObject::invokeMethod(this,
                              [this, shared = std::make_shared<RaceReport>(std::move(standings))] {
                                ranking_->show_standings(shared);
                                ranking_->show();
                                fit_to_screen();
                              });
  };
  std::optional<RaceReport> report;
  const std::optional<Refusal> failure = refusal_from([&] {
    run_on_abandonable_thread([&] {
      report = run_race(gl_.factory(), setup,
                        {.on_progress = on_progress, .stop = stop, .on_standings = on_standings});
    });
  });
  QMetaObject::invokeMethod(this, [this, report, failure] { show_outcome(report, failure); });
}

void RaceDialog::show_progress(double done, const std::string& doing) {
  QString format = "%p%";
  // An estimate needs turns of equal length. The first ones compile kernels, and a sweep's grow.
  if (done >= 0.2 && !setup_.sweep) {
    const double seconds = in_seconds(Clock::now() - launched_at_) * (1 - done) / done;
    format += ", about " + QString::number(std::lround(std::ceil(seconds / 5) * 5)) + " s left";
  }
  progress_->setFormat(format);
  progress_->setValue(static_cast<int>(done * 100));
  message_->setText(to_qt(doing));
}

void RaceDialog::show_outcome(std::optional<RaceReport> report,
                              const std::optional<Refusal>& failure) {
  thread_ = {};
  is_running_ = false;
  message_->setText(failure ? to_qt(failure->reason) : "Cancelled.");
  if (report) {
    report->name = title_of(setup_.file.path).toStdString();
    report_ = std::make_shared<RaceReport>(std::move(*report));
    message_->setText(report_->failures.empty() ? "Every strategy that ran produced correct output."
                                                : "Strategies that failed are not ranked.");
    emit race_finished(*report_);
  }
  if (report_) {  // after a cancelled race, the one before it
    show_report();
  } else {
    conclusion_->setText(failure ? "The race could not be run." : "The race was cancelled.");
    ranking_->hide();
  }
  update_controls();
}

void RaceDialog::show_report() {
  conclusion_->setText(to_qt(conclusion_of(*report_).sentence));
  QStringList lines;
  std::ranges::transform(heading_of(*report_), std::back_inserter(lines), to_qt);
  heading_->setText(lines.join('\n'));
  sizes_->show_report(report_);
  ranking_->show_report(report_);
  ranking_->show();
  ranking_->setFocus();
  fit_to_screen();
}

void RaceDialog::update_controls() {
  start_->setText(is_running_ ? "&Cancel" : "&Race Again");
  progress_->setVisible(is_running_);
  frames_->setEnabled(!is_running_);
  sweep_->setEnabled(!is_running_);
  save_->setEnabled(!is_running_ && report_);
  const Strategy* selected = !is_running_ && report_ ? ranking_->selected() : nullptr;
  use_->setEnabled(selected != nullptr);
  use_->setText(selected != nullptr ? "&Use " + to_qt(selected->id) : "&Use This Strategy");
}

void RaceDialog::use_selected() {
  emit strategy_requested(ranking_->selected());
  accept();
}

void RaceDialog::ask_to_save(const QString& suffix) {
  auto* dialog = new QFileDialog(this, "Save Race", "race." + suffix,
                                 QString("%1 (*.%2)").arg(suffix.toUpper(), suffix));
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  dialog->setAcceptMode(QFileDialog::AcceptSave);
  dialog->setDefaultSuffix(suffix);
  connect(dialog, &QFileDialog::fileSelected, this,
          [this, suffix](const QString& name) { save(name, suffix); });
  dialog->open();
}

void RaceDialog::save(const QString& name, const QString& suffix) {
  const std::filesystem::path path = path_from_qt(name);
  try {
    if (suffix == "png") {
      save_png(
          results_
              ->grab({{}, QSize(results_->width(), results_->heightForWidth(results_->width()))})
              .toImage(),
          path, inputs_);
    } else if (suffix == "csv") {
      save_file(path, to_csv(*report_), {"a CSV file", ".csv"}, inputs_);
    } else {
      save_file(path, to_json(*report_), {"a JSON file", ".json"}, inputs_);
    }
    message_->setText("Saved as " + name);
  } catch (const Error& error) {
    message_->setText(error.what());
  }
}

}  // namespace blitlens::ui
