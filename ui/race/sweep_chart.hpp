#pragma once

#include <memory>

#include <QWidget>

#include "core/race/race_report.hpp"

namespace blitlens::ui {

/// Plots frame time against frame size on logarithmic axes. A strategy's line is flat where its
/// fixed cost dominates, and rises where bandwidth does.
class SweepChart : public QWidget {
  Q_OBJECT

 public:
  using QWidget::QWidget;

  /// Shows the report's size sweep, or hides the chart if the report has none.
  void show_report(std::shared_ptr<const RaceReport> report);
  void highlight(const Strategy* strategy);

 protected:
  void paintEvent(QPaintEvent* event) override;

 private:
  std::shared_ptr<const RaceReport> report_ = std::make_shared<RaceReport>();
  const Strategy* highlighted_ = nullptr;
};

}  // namespace blitlens::ui
