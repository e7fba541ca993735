#include "ui/ranking_chart.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include <QKeyEvent>
#include <QPainter>
#include <QToolTip>

#include "core/timing/units.hpp"
#include "widgets/drawing.hpp"
#include "widgets/text.hpp"
#include "widgets/theme.hpp"

namespace blitlens::ui {
namespace {

// In widths of a digit, from the left.
constexpr double name_column = 4;
constexpr double bar_column = 19;
/// From the right, where each of the figures ends.
constexpr std::array figure_columns{32.0, 25.0, 12.0, 1.0};
constexpr double bar_end_column = 42;

struct Role {
  QColor colour;
  const char* meaning;
};

constexpr auto roles = std::to_array<Role>({{theme::good, "to the device"},
                                            {theme::accent, "kernels"},
                                            {theme::costly, "to the host"},
                                            {theme::violet, "within the host"},
                                            {theme::rose, "into GL"},
                                            {theme::idle, "synchronisation"}});

const Role& role_of(const Stage& stage) {
  if (stage.kind == StageKind::kernel) {
    return roles[1];
  }
  if (stage.to == Memory::gl) {
    return roles[4];
  }
  if (!stage.crosses_host()) {
    return roles[3];
  }
  return is_on_host(stage.from) ? roles[0] : roles[2];
}

struct Segment {
  QString name;
  Duration time{};
  QColor colour;
};

std::vector<Segment> segments_of(const Finisher& finisher) {
  std::vector<Segment> segments;
  for (const StageSummary& row : finisher.figures.stages) {
    if (row.stage.kind == StageKind::copy || row.stage.kind == StageKind::kernel) {
      segments.push_back({to_qt(row.stage.name), row.cost(), role_of(row.stage).colour});
    }
  }
  segments.push_back({roles.back().meaning,
                      finisher.figures.breakdown.value_or(Breakdown{}).synchronisation,
                      roles.back().colour});
  return segments;
}

double digit_width(const QPainter& painter) {
  return QFontMetricsF(painter.font()).horizontalAdvance('0');
}

void draw_bar(QPainter& painter, const QRectF& bar, const std::vector<Segment>& segments) {
  double total_ms = 0;
  for (const Segment& segment : segments) {
    total_ms += in_ms(segment.time);
  }
  QRectF part(bar.topLeft(), QSizeF(0, bar.height()));
  for (const auto& [name, time, colour] : segments) {
    part.moveLeft(part.right());
    part.setWidth(bar.width() * in_ms(time) / total_ms);
    painter.fillRect(part.adjusted(0, 0, part.width() > 4 ? -1 : 0, 0), colour);
    if (QFontMetricsF(painter.font()).horizontalAdvance(name) + 8 < part.width()) {
      draw_text(painter, part, Qt::AlignHCenter, name, theme::well);
    }
  }
}

void draw_figures(QPainter& painter, const QRectF& row,
                  const std::array<std::string, figure_columns.size()>& figures,
                  const QColor& colour) {
  for (std::size_t i = 0; i < figures.size(); ++i) {
    draw_text(painter, row.adjusted(0, 0, -figure_columns.at(i) * digit_width(painter), 0),
              Qt::AlignRight, to_qt(figures.at(i)), colour);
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

/// Below the legend and the columns' titles.
QRectF RankingChart::row_area(std::size_t row) const {
  const double height = fontMetrics().height() + 8;
  return {0, static_cast<double>(row + 2) * height, static_cast<double>(width()), height};
}

const Finisher* RankingChart::finisher_at(QPointF point) const {
  for (std::size_t row = 0; row < report_->ranking.size(); ++row) {
    if (row_area(row).contains(point)) {
      return &report_->ranking[row];
    }
  }
  return nullptr;
}

void RankingChart::select(const Finisher* finisher) {
  if (finisher != nullptr) {
    selected_ = finisher - report_->ranking.data();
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
  if (const Finisher* finisher = finisher_at(help.pos())) {
    lines.append(to_qt(finisher->strategy->summary));
    for (const Segment& segment : segments_of(*finisher)) {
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
  for (const auto& [colour, meaning] : roles) {
    draw_swatch(painter, legend, colour, meaning);
  }
  draw_text(painter, titles.adjusted(bar_column * digit_width(painter), 0, 0, 0), Qt::AlignLeft,
            "Decoded frame to finished texture", theme::quiet_text);
  draw_figures(painter, titles, {"median ms", "p95", "playback fps", "host bytes"},
               theme::quiet_text);

  std::size_t row = 0;
  for (; row < report_->ranking.size(); ++row) {
    draw_finisher(painter, row);
  }
  for (const Failure& failure : report_->failures) {
    draw_absentee(painter, row++, *failure.strategy, "failed: " + failure.reason, theme::rose);
  }
  for (const auto& [strategy, refusal] : report_->unavailable) {
    draw_absentee(painter, row++, *strategy, "unavailable: " + refusal.value_or(Refusal{}).reason,
                  theme::quiet_text);
  }
}

void RankingChart::draw_finisher(QPainter& painter, std::size_t row) const {
  const Finisher& finisher = report_->ranking[row];
  const QRectF area = row_area(row);
  const double digit = digit_width(painter);
  if (row == selected_) {
    painter.fillRect(area, theme::faint_line);
  }
  draw_text(painter, {area.topLeft(), QSizeF((name_column - 1) * digit, area.height())},
            Qt::AlignRight, QString::number(row + 1), theme::quiet_text);
  draw_text(painter, area.adjusted(name_column * digit, 0, 0, 0), Qt::AlignLeft,
            to_qt(finisher.strategy->id), theme::text);

  QRectF bar = area.adjusted(bar_column * digit, 3, -bar_end_column * digit, -3);
  bar.setWidth(bar.width() * in_ms(finisher.frame_time.median) /
               in_ms(report_->ranking.back().frame_time.median));
  draw_bar(painter, bar, segments_of(finisher));
  draw_figures(
      painter, area,
      {milliseconds_text(finisher.frame_time.median), milliseconds_text(finisher.frame_time.p95),
       finisher.playback_fps ? rate_text(*finisher.playback_fps) : "–",
       bytes_text(finisher.figures.host_bytes)},
      theme::text);
}

void RankingChart::draw_absentee(QPainter& painter, std::size_t row, const Strategy& strategy,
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
  select(finisher_at(event->position()));
}

void RankingChart::mouseDoubleClickEvent(QMouseEvent* event) {
  if (finisher_at(event->position()) != nullptr) {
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
