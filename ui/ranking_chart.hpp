#pragma once

#include <memory>

#include <QWidget>

#include "core/diagnose/race_report.hpp"

namespace blitlens::ui {

/// A race's finishers as bars split by stage, and below them the rest with their reasons. One
/// finisher is selected, by a click or the arrow keys.
class RankingChart : public QWidget {
  Q_OBJECT

 public:
  explicit RankingChart(QWidget* parent = nullptr);

  void show_report(std::shared_ptr<const RaceReport> report);
  /// Null if nothing finished.
  const Strategy* selected() const;

 signals:
  void selection_changed();
  /// By a double click.
  void activated();

 protected:
  bool event(QEvent* event) override;
  void paintEvent(QPaintEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseDoubleClickEvent(QMouseEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;

 private:
  QRectF row_area(std::size_t row) const;
  /// Null unless a finisher's row is there.
  const Finisher* finisher_at(QPointF point) const;
  void select(const Finisher* finisher);
  void draw_finisher(QPainter& painter, std::size_t row) const;
  void draw_absentee(QPainter& painter, std::size_t row, const Strategy& strategy,
                     const std::string& why, const QColor& colour) const;

  std::shared_ptr<const RaceReport> report_ = std::make_shared<RaceReport>();
  std::size_t selected_ = 0;
};

}  // namespace blitlens::ui
