#pragma once

#include <memory>
#include <thread>

#include <QDialog>

#include "core/diagnose/race.hpp"
#include "ui/display.hpp"

class QCheckBox;
class QLabel;
class QProgressBar;
class QPushButton;
class QSpinBox;

namespace blitlens::ui {

class RankingChart;
class Survey;
class SweepChart;

/// Runs a race in the background as soon as the survey, which would disturb it, is over, and shows
/// the result. Closing it cancels the race and deletes it.
class RaceDialog : public QDialog {
  Q_OBJECT

 public:
  /// No report is saved over one of the `inputs`.
  RaceDialog(RaceSetup setup, InputFiles inputs, const Survey& survey, QWidget* parent);

  bool is_running() const { return is_running_; }
  /// Of the last race that ran to its end. Null until one has.
  const RaceReport* report() const { return report_.get(); }

 signals:
  void strategy_wanted(const blitlens::Strategy* strategy);

 private:
  void lay_out();
  void start_or_cancel();
  void launch_if_due();
  void race(const std::stop_token& stop, const RaceSetup& setup);
  void show_outcome(std::optional<RaceReport> report, const std::optional<Refusal>& failure);
  void update_controls();
  void use_selected();
  void ask_to_save(const QString& suffix);
  void save(const QString& name, const QString& suffix);

  RaceSetup setup_;
  InputFiles inputs_;
  const Survey* survey_;
  std::shared_ptr<const RaceReport> report_;
  bool is_running_ = false;

  QSpinBox* frames_;
  QCheckBox* sweep_;
  QPushButton* start_;
  QProgressBar* progress_;
  QLabel* message_;
  QWidget* sheet_;  // what a PNG shows
  QLabel* heading_;
  RankingChart* ranking_;
  SweepChart* sizes_;
  QPushButton* save_;
  QPushButton* use_;

  DisplayGl gl_;
  std::jthread thread_;
};

}  // namespace blitlens::ui
