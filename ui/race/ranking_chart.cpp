#include "ui/race/ranking_chart.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include <QKeyEvent>
#include <QPainter>
#include <QToolTip>

#include "core/timing/units.hpp"
#include "ui/widget/drawing.hpp"
#include "ui/widget/text.hpp"
#include "ui/widget/theme.hpp"

namespace blitlens::ui {
namespace {

// Column positions, in digit widths from the left edge.
constexpr double name_column = 4;
constexpr double bar_column = 19;
/// Where each column of numbers ends, in digit widths from the right edge.
constexpr std::array number_columns{32.0, 25.0, 12.0, 1.0};
constexpr double bar_end_column = 42;

struct StageCategory {
  QColor colour;
  const char* label;
};

constexpr auto stage_categories = std::to_array<StageCategory>({{theme::good, "to the device"},
                                                                {theme::accent, "kernels"},
                                                                {theme::warning, "to the host"},
                                                                {theme::violet, "within the host"},
                                                                {theme::rose, "into GL"},
                                                                {theme::idle, "synchronisation"}});

const StageCategory& category_of(const Stage& stage) {
  if (stage.kind == StageKind::kernel) {
    return stage_categories[1];
  }
  if (stage.to == Memory::gl) {
    return stage_categories[4];
  }
  if (!stage.crosses_host()) {
    return stage_categories[3];
  }
  return is_on_host(stage.from) ? stage_categories[0] : stage_categories[2];
}

struct BarSegment {
  QString name;
  Duration time{};
  QColor colour;
};

std::vector<BarSegment> segments_of(const RaceResult& result) {
  std::vector<BarSegment> segments;
  for (const StageSummary& row : result.statistics.stages) {
    if (row.stage.kind == StageKind::copy || row.stage.kind == StageKind::kernel) {
      segments.push_back({to_qt(row.stage.name), row.cost(), category_of(row.stage).colour});
    }
  }
  segments.push_back({stage_categories.back().label,
                      result.statistics.breakdown.value_or(Breakdown{}).synchronisation,
                      stage_categories.back().colour});
  return segments;
}

double digit_width(const QPainter& painter) {
  return QFontMetricsF(painter.font()).horizontalAdvance('0');
}

void draw_bar(QPainter& painter, const QRectF& bar, const std::vector<BarSegment>& segments) {
  double total_ms = 0;
  for (const BarSegment& segment : segments) {
    total_ms += in_ms(segment.time);
  }
  QRectF part(bar.topLeft(), QSizeF(0, bar.height()));
  for (const auto& [name, time, colour] : segments) {
    part.moveLeft(part.right());
    part.setWidth(bar.width() * in_ms(time) / total_ms);
    painter.fillRect(part.adjusted(0, 0, part.width() > 4 ? -1 : 0, 0), colour);
    if (QFontMetricsF(painter.font()).horizontalAdvance(name) + 8 < part.width()) {
      draw_text(painter, part, Qt::AlignHCenter, name, theme::base);
    }
  }
}

void draw_numbers(QPainter& painter, const QRectF& row,
                  const std::array<std::string, number_columns.size()>& numbers,
                  const QColor& colour) {
  for (std::size_t i = 0; i < numbers.size(); ++i) {
    draw_text(painter, row.adjusted(0, 0, -number_columns.at(i) * digit_width(painter), 0),
              Qt::AlignRight, to_qt(numbers.at(i)), colour);
  }
}

}  // namespace

RankingChart::RankingChart(QWidget* parent) : QWidget(parent) {
  setFocusPolicy(Qt::StrongFocus);
  setAccessibleName("Ranking");
}

void RankingChart::show_report(std::shared_ptr<const RaceReport> report) {
  report_ = std::move(report);
  selected_ = 0;
  const std::size_t rows =
      report_->ranking.size() + report_->failures.size() + report_->unavailable.size();
  setFixedHeight(static_cast<int>(row_area(rows).top()));
  update();
  emit selection_changed();
}

const Strategy* RankingChart::selected() const {
  return report_->ranking.empty() ? nullptr : report_->ranking[selected_].strategy;
}

/// The rectangle of a row. Rows start below the legend and the column titles.
QRectF RankingChart::row_area(std::size_t row) const {
  const double height = fontMetrics().height() + 8;
  return {0, static_cast<double>(row + 2) * height, static_cast<double>(width()), height};
}

const RaceResult* RankingChart::result_at(QPointF point) const {
  for (std::size_t row = 0; row < report_->ranking.size(); ++row) {
    if (row_area(row).contains(point)) {
      return &report_->ranking[row];
    }
  }
  return nullptr;
}

void RankingChart::select(const RaceResult* result) {
  if (result != nullptr) {
    selected_ = result - report_->ranking.data();
    update();
    emit selection_changed();
  }
}

bool RankingChart::event(QEvent* event) {
  if (event->type() != QEvent::ToolTip) {
    return QWidget::event(event);
  }
  const auto& help = dynamic_cast<const QHelpEvent&>(*event);
  QStringList lines;
  if (const RaceResult* result = result_at(help.pos())) {
    lines.append(to_qt(result->strategy->summary));
    for (const BarSegment& segment : segments_of(*result)) {
      lines.append(segment.name + to_qt(": " + milliseconds_text(segment.time) + " ms"));
    }
  }
  QToolTip::showText(help.globalPos(), lines.join('\n'), this);
  return true;
}

void RankingChart::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  const QRectF titles = row_area(0).translated(0, -row_area(0).height());
  QRectF legend = titles.translated(0, -titles.height());
  for (const auto& [colour, label] : stage_categories) {
    draw_swatch(painter, legend, colour, label);
  }
  draw_text(painter, titles.adjusted(bar_column * digit_width(painter), 0, 0, 0), Qt::AlignLeft,
            "Decoded frame to finished texture", theme::secondary_text);
  draw_numbers(painter, titles, {"median ms", "p95", "playback fps", "host bytes"},
               theme::secondary_text);

  std::size_t row = 0;
  for (; row < report_->ranking.size(); ++row) {
    draw_result(painter, row);
  }
  for (const Failure& failure : report_->failures) {
    draw_unranked(painter, row++, *failure.strategy, "failed: " + failure.reason, theme::rose);
  }
  for (const auto& [strategy, refusal] : report_->unavailable) {
    draw_unranked(painter, row++, *strategy, "unavailable: " + refusal.value_or(Refusal{}).reason,
                  theme::secondary_text);
  }
}

void RankingChart::draw_result(QPainter& painter, std::size_t row) const {
  const RaceResult& result = report_->ranking[row];
  const QRectF area = row_area(row);
  const double digit = digit_width(painter);
  if (row == selected_) {
    painter.fillRect(area, theme::faint_line);
  }
  draw_text(painter, {area.topLeft(), QSizeF((name_column - 1) * digit, area.height())},
            Qt::AlignRight, QString::number(row + 1), theme::secondary_text);
  draw_text(painter, area.adjusted(name_column * digit, 0, 0, 0), Qt::AlignLeft,
            to_qt(result.strategy->id), theme::text);

  QRectF bar = area.adjusted(bar_column * digit, 3, -bar_end_column * digit, -3);
  bar.setWidth(bar.width() * in_ms(result.frame_time.median) /
               in_ms(report_->ranking.back().frame_time.median));
  draw_bar(painter, bar, segments_of(result));
  draw_numbers(
      painter, area,
      {milliseconds_text(result.frame_time.median), milliseconds_text(result.frame_time.p95),
       result.playback_fps ? rate_text(*result.playback_fps) : "–",
       bytes_text(result.statistics.host_bytes)},
      theme::text);
}

void RankingChart::draw_unranked(QPainter& painter, std::size_t row, const Strategy& strategy,
                                 const std::string& why, const QColor& colour) const {
  const double digit = digit_width(painter);
  const QRectF rest = row_area(row).adjusted(bar_column * digit, 0, 0, 0);
  draw_text(painter, row_area(row).adjusted(name_column * digit, 0, 0, 0), Qt::AlignLeft,
            to_qt(strategy.id), colour);
  draw_text(painter, rest, Qt::AlignLeft,
            fontMetrics().elidedText(to_qt(why), Qt::ElideRight, static_cast<int>(rest.width())),
            colour);
}

void RankingChart::mousePressEvent(QMouseEvent* event) {
  select(result_at(event->position()));
}

void RankingChart::mouseDoubleClickEvent(QMouseEvent* event) {
  if (result_at(event->position()) != nullptr) {
    emit activated();
  }
}

void RankingChart::keyPressEvent(QKeyEvent* event) {
  if (event->key() == Qt::Key_Up && selected_ > 0) {
    select(&report_->ranking[selected_ - 1]);
  } else if (event->key() == Qt::Key_Down && selected_ + 1 < report_->ranking.size()) {
    select(&report_->ranking[selected_ + 1]);
  } else {
    QWidget::keyPressEvent(event);
  }
}

}  // namespace blitlens::ui
