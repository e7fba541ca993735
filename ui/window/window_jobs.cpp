// The members of MainWindow that open the dialogs for a race and an export.
#include <utility>

#include <QApplication>

#include "ui/controls/banner.hpp"
#include "ui/menus/strategy_selector.hpp"
#include "ui/menus/view_menu.hpp"
#include "ui/screen/screen.hpp"
#include "ui/timings/race_times.hpp"
#include "ui/window/jobs.hpp"
#include "ui/window/main_window.hpp"

namespace blitlens::ui {

void MainWindow::open_race() {
  if (!link_.player().status().source.live) {
    show_race(nullptr);
    return;
  }
  // The player, which this window owns, answers before it is destroyed.
  link_.player().post([this](const Playback& playback) {
    QMetaObject::invokeMethod(
        &link_, [this, captured = playback.capture()] { show_race(captured); },
        Qt::QueuedConnection);
  });
}

void MainWindow::show_race(std::shared_ptr<const CapturedFrames> captured) {
  const PlaybackStatus status = link_.player().status();
  if (!status.frame || QApplication::activeModalWidget() != nullptr) {
    return;
  }
  if (status.source.live && !captured) {
    banner_->add_passing(
        "The race needs a frame of this source in memory. Try again when one has come.");
    return;
  }
  RaceSetup setup = race_setup(status, job_settings());
  setup.captured = std::move(captured);
  auto* dialog = new RaceDialog(std::move(setup), files_in_use_.all(), capability_probe_, this);
  dialog->mark_in_use(status.frame->strategy);
  connect(dialog, &RaceDialog::race_finished, race_times_, &RaceTimes::remember);
  connect(dialog, &RaceDialog::strategy_requested, selector_, &StrategySelector::choose);
  comparer_.pause_for(*dialog);
  open_with_playback_paused(dialog, link_);
}

void MainWindow::open_export() {
  const PlaybackStatus status = link_.player().status();
  if (recorder_ != nullptr && recorder_->isVisible()) {
    recorder_->activateWindow();
  } else if (status.frame && status.frame->reference && !comparer_.is_comparing()) {
    // The picture comes from the function of `play`.
    banner_->add_passing(
        "Export would leave out the program's function. The program can write its results with a "
        "VideoWriter.");
  } else if (status.frame) {
    Settings settings = job_settings();
    if (view_menu_->filtered_sides() == FilteredSides::b) {  // A is exported as it is shown
      settings.filters = {};
    }
    auto* dialog =
        new ExportDialog(export_source(status, settings, *screen_, files_in_use_.all()), this);
    if (comparer_.is_comparing()) {
      dialog->setWindowTitle("Export Video A");
      comparer_.pause_for(*dialog);
    }
    if (status.source.live) {  // the user goes on watching
      recorder_ = dialog;
      dialog->show();
    } else {
      open_with_playback_paused(dialog, link_);
    }
  }
}

}  // namespace blitlens::ui
