#pragma once

#include <memory>
#include <thread>

#include <QDialog>

#include "core/race/race.hpp"
#include "ui/session/display.hpp"

class QCheckBox;
class QLabel;
class QProgressBar;
class QPushButton;
class QScrollArea;
class QSpinBox;

namespace blitlens::ui {

class RankingChart;
class CapabilityProbe;
class SweepChart;

/// Runs a race on a background thread and shows the result. The race waits for the capability
/// probe, which would disturb its timings. Closing the dialog cancels the race and deletes the
/// dialog.
class RaceDialog : public QDialog {
  Q_OBJECT

 public:
  /// `inputs` are the files that a saved report must not overwrite.
  RaceDialog(RaceSetup setup, InputFiles inputs, const CapabilityProbe& capability_probe,
             QWidget* parent);

  /// Marks the strategy that the viewer is using in the ranking.
  void mark_in_use(const Strategy* strategy);

  bool is_running() const { return is_running_; }
  /// The report of the last race that finished, or null if none has. Valid until the next race
  /// finishes.
  const RaceReport* report() const { return report_.get(); }

 signals:
  void strategy_requested(const blitlens::Strategy* strategy);
  void race_finished(const blitlens::RaceReport& report);

 private:
  void lay_out();
  void start_or_cancel();
  void launch_when_probed();
  void race(const std::stop_token& stop, const RaceSetup& setup);
  void show_outcome(std::optional<RaceReport> report, const std::optional<Refusal>& failure);
  void show_progress(double done, const std::string& doing);
  void show_report();
  void update_controls();
  void fit_to_screen();
  void use_selected();
  void ask_to_save(const QString& suffix);
  void save(const QString& name, const QString& suffix);

  RaceSetup setup_;
  InputFiles inputs_;
  const CapabilityProbe* capability_probe_;
  std::shared_ptr<const RaceReport> report_;
  bool is_running_ = false;
  Clock::time_point launched_at_;

  QSpinBox* frames_;
  QCheckBox* sweep_;
  QPushButton* start_;
  QProgressBar* progress_;
  QLabel* message_;
  QScrollArea* scroller_;
  QWidget* results_;  // the text and charts, which Save As PNG captures
  QLabel* conclusion_;
  QLabel* heading_;
  RankingChart* ranking_;
  SweepChart* sizes_;
  QPushButton* save_;
  QPushButton* use_;

  DisplayGl gl_;
  std::jthread thread_;
};

}  // namespace blitlens::ui
