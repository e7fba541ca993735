#pragma once

#include <memory>

#include <QWidget>

#include "core/diagnose/race_report.hpp"

namespace blitlens::ui {

/// Frame time by picture size, on logarithmic axes. A route's line is flat where its fixed cost
/// rules, and rises where bandwidth does.
class SweepChart : public QWidget {
  Q_OBJECT

 public:
  using QWidget::QWidget;

  /// It hides itself unless the report has a sweep.
  void show_report(std::shared_ptr<const RaceReport> report);
  void highlight(const Strategy* strategy);

 protected:
  void paintEvent(QPaintEvent* event) override;

 private:
  std::shared_ptr<const RaceReport> report_ = std::make_shared<RaceReport>();
  const Strategy* highlighted_ = nullptr;
};

}  // namespace blitlens::ui
