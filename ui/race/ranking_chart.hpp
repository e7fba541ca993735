#pragma once

#include <memory>

#include <QWidget>

#include "core/race/race_report.hpp"

namespace blitlens::ui {

/// Draws each race result as a bar split by stage, and lists the failed strategies below with their
/// reasons. The unavailable ones are folded into a row that a click opens. A click or the arrow
/// keys select a result.
class RankingChart : public QWidget {
  Q_OBJECT

 public:
  explicit RankingChart(QWidget* parent = nullptr);

  /// Shows a finished race, and selects the fastest strategy.
  void show_report(std::shared_ptr<const RaceReport> report);
  /// Shows the ranking of a race that is still running.
  void show_standings(std::shared_ptr<const RaceReport> report);
  /// Marks the strategy that the viewer is using.
  void mark_in_use(const Strategy* strategy) { in_use_ = strategy; }
  /// The selected strategy, or null if no strategy finished.
  const Strategy* selected() const;

 signals:
  void selection_changed();
  /// The user double-clicked a result.
  void activated();

 protected:
  bool event(QEvent* event) override;
  void paintEvent(QPaintEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseDoubleClickEvent(QMouseEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;

 private:
  QRectF row_area(std::size_t row) const;
  /// The result whose row contains `point`, or null.
  const RaceResult* result_at(QPointF point) const;
  QString tooltip_at(QPointF point) const;
  std::size_t folding_row() const { return report_->ranking.size() + report_->failures.size(); }
  void fit_height();
  void select(const RaceResult* result);
  void draw_result(QPainter& painter, std::size_t row) const;
  void draw_unranked(QPainter& painter, std::size_t row, const Strategy& strategy,
                     const std::string& why, const QColor& colour) const;

  std::shared_ptr<const RaceReport> report_ = std::make_shared<RaceReport>();
  std::size_t selected_ = 0;
  std::size_t contenders_ = 0;  // 0 while the race is running
  const Strategy* in_use_ = nullptr;
  bool shows_unavailable_ = false;
};

}  // namespace blitlens::ui
