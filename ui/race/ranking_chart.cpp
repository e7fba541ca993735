#include "ui/race/ranking_chart.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include <QKeyEvent>
#include <QPainter>
#include <QTextDocument>
#include <QToolTip>

#include "core/timing/units.hpp"
#include "ui/widget/drawing.hpp"
#include "ui/widget/frame_graph.hpp"
#include "ui/widget/overlay_colours.hpp"
#include "ui/widget/text.hpp"
#include "ui/widget/theme.hpp"

namespace blitlens::ui {
namespace {

// Column positions, in digit widths from the left edge.
constexpr double name_column = 4;
constexpr double bar_column = 25;
/// Where the bars end, in digit widths from the right edge.
constexpr double bar_end_column = 60;

struct NumberColumn {
  double end;  // in digit widths from the right edge
  const char* title;
  const char* meaning;
};

constexpr auto number_columns = std::to_array<NumberColumn>(
    {{50, "median ms",
      "From a decoded frame to its finished texture, with one frame straight after another"},
     {42, "spread", "How much slower the slowest round was than the fastest"},
     {35, "p95", "95% of the frames took no longer than this, in ms"},
     {25, "paced ms",
      "The median in playback at 60 frames a second, which is what the overlay shows"},
     {12, "playback fps", "Playing as fast as possible, with decoding and drawing"},
     {1, "host bytes", "Copied to or from the host for each frame"}});

struct BarSegment {
  QString name;
  Duration time{};
  QColor colour;
};

std::vector<BarSegment> segments_of(const RaceResult& result) {
  std::vector<BarSegment> segments;
  for (const StageSummary& row : result.statistics.stages) {
    if (row.stage.kind == StageKind::copy || row.stage.kind == StageKind::kernel) {
      segments.push_back({to_qt(row.stage.name), row.cost(), stage_colour::of(row.stage)});
    }
  }
  segments.push_back({"synchronisation",
                      result.statistics.breakdown.value_or(Breakdown{}).synchronisation,
                      stage_colour::synchronisation});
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
      draw_text(painter, part, Qt::AlignHCenter, name,
                colour == stage_colour::synchronisation ? theme::text : theme::base);
    }
  }
}

void draw_number(QPainter& painter, const QRectF& row, std::size_t column, std::string_view text,
                 const QColor& colour) {
  draw_text(painter, row.adjusted(0, 0, -number_columns.at(column).end * digit_width(painter), 0),
            Qt::AlignRight, to_qt(text), colour);
}

/// The strategy's summary and each part of its bar, and then what pacing adds to the whole.
QString describe_result(const RaceResult& result) {
  QStringList lines{to_qt(result.strategy->summary)};
  for (const BarSegment& segment : segments_of(result)) {
    lines.append(segment.name + to_qt(": " + milliseconds_text(segment.time) + " ms"));
  }
  if (const auto& paced = result.paced_frame_time;
      paced && paced->median > result.frame_time.median) {
    lines.append(to_qt(fmt::format("added in paced playback: {} ms",
                                   milliseconds_text(paced->median - result.frame_time.median))));
  }
  return lines.join('\n');
}

}  // namespace

RankingChart::RankingChart(QWidget* parent) : QWidget(parent) {
  setFocusPolicy(Qt::StrongFocus);
  setAccessibleName("Ranking");
}

void RankingChart::show_report(std::shared_ptr<const RaceReport> report) {
  show_standings(std::move(report));
  contenders_ = conclusion_of(*report_).contenders;
  emit selection_changed();
}

void RankingChart::show_standings(std::shared_ptr<const RaceReport> report) {
  report_ = std::move(report);
  selected_ = 0;
  contenders_ = 0;
  fit_height();
}

void RankingChart::fit_height() {
  std::size_t rows = folding_row();
  if (!report_->unavailable.empty()) {
    rows += 1 + (shows_unavailable_ ? report_->unavailable.size() : 0);
  }
  setFixedHeight(static_cast<int>(row_area(rows).top()));
  update();
}

const Strategy* RankingChart::selected() const {
  return report_->ranking.empty() ? nullptr : report_->ranking[selected_].strategy;
}

/// The rectangle of a row. Rows start below the legend and the column titles.
QRectF RankingChart::row_area(std::size_t row) const {
  const double height = fontMetrics().height() + 7;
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

QString RankingChart::tooltip_at(QPointF point) const {
  if (const RaceResult* result = result_at(point)) {
    return describe_result(*result);
  }
  if (point.y() < row_area(0).top()) {
    const double from_right = (width() - point.x()) / QFontMetricsF(font()).horizontalAdvance('0');
    const auto* column = std::ranges::find_if(
        number_columns, [&](const NumberColumn& each) { return from_right >= each.end; });
    return from_right < bar_end_column && column != number_columns.end() ? column->meaning : "";
  }
  for (std::size_t row = folding_row(); const auto& [strategy, refusal] : report_->unavailable) {
    ++row;
    if (refusal && row_area(row).contains(point)) {
      return Qt::convertFromPlainText(to_qt(refusal->reason + '\n' + refusal->fix),
                                      Qt::WhiteSpaceNormal);
    }
  }
  return {};
}

bool RankingChart::event(QEvent* event) {
  if (event->type() != QEvent::ToolTip) {
    return QWidget::event(event);
  }
  const auto& help = dynamic_cast<const QHelpEvent&>(*event);
  QToolTip::showText(help.globalPos(), tooltip_at(help.pos()), this);
  return true;
}

void RankingChart::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  const QRectF titles = row_area(0).translated(0, -row_area(0).height());
  QRectF legend = titles.translated(0, -titles.height());
  const double digit = digit_width(painter);
  legend.setLeft(bar_column * digit);
  draw_time_legend(painter, legend);
  draw_text(painter, titles.adjusted(bar_column * digit, 0, 0, 0), Qt::AlignLeft,
            "Decoded frame to finished texture", theme::secondary_text);
  for (std::size_t i = 0; i < number_columns.size(); ++i) {
    draw_number(painter, titles, i, number_columns.at(i).title, theme::secondary_text);
  }

  std::size_t row = 0;
  for (; row < report_->ranking.size(); ++row) {
    draw_result(painter, row);
  }
  for (const Failure& failure : report_->failures) {
    draw_unranked(painter, row++, *failure.strategy, "failed: " + failure.reason, theme::rose);
  }
  if (!report_->unavailable.empty()) {
    draw_text(painter, row_area(row++).adjusted(name_column * digit, 0, 0, 0), Qt::AlignLeft,
              QString("%1 %2 unavailable here")
                  .arg(shows_unavailable_ ? "▾" : "▸")
                  .arg(report_->unavailable.size()),
              theme::secondary_text);
  }
  if (shows_unavailable_) {
    for (const auto& [strategy, refusal] : report_->unavailable) {
      draw_unranked(painter, row++, *strategy, refusal.value_or(Refusal{}).reason,
                    theme::secondary_text);
    }
  }
}

void RankingChart::draw_result(QPainter& painter, std::size_t row) const {
  const RaceResult& result = report_->ranking[row];
  const QRectF area = row_area(row);
  const double digit = digit_width(painter);
  if (row == selected_ && contenders_ > 0) {
    painter.fillRect(area, theme::faint_line);
  }
  const bool is_tied = contenders_ > 1 && row < contenders_;
  draw_text(painter, {area.topLeft(), QSizeF((name_column - 1) * digit, area.height())},
            Qt::AlignRight, is_tied ? "=1" : QString::number(row + 1), theme::secondary_text);
  if (result.strategy == in_use_) {
    draw_text(painter, {area.topLeft(), QSizeF((bar_column - 1) * digit, area.height())},
              Qt::AlignRight, "in use", theme::secondary_text);
  }
  QFont name_font = font();
  name_font.setBold(row < contenders_);
  painter.setFont(name_font);
  draw_text(painter, area.adjusted(name_column * digit, 0, 0, 0), Qt::AlignLeft,
            to_qt(result.strategy->id), theme::text);
  painter.setFont(font());

  QRectF bar = area.adjusted(bar_column * digit, 3, -bar_end_column * digit, -3);
  bar.setWidth(bar.width() * in_ms(result.frame_time.median) /
               in_ms(report_->ranking.back().frame_time.median));
  draw_bar(painter, bar, segments_of(result));

  const std::array numbers{
      milliseconds_text(result.frame_time.median), result.spread() ? spread_text(result) : "–",
      milliseconds_text(result.frame_time.p95),
      result.paced_frame_time ? milliseconds_text(result.paced_frame_time->median) : "–",
      result.playback_fps ? rate_text(*result.playback_fps) : "–"};
  for (std::size_t i = 0; i < numbers.size(); ++i) {
    draw_number(painter, area, i, numbers.at(i), theme::text);
  }
  const std::uint64_t host_bytes = result.statistics.host_bytes;
  draw_number(painter, area, numbers.size(), bytes_text(host_bytes),
              stage_colour::of_host_bytes(host_bytes > 0));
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
  if (row_area(folding_row()).contains(event->position())) {
    shows_unavailable_ = !shows_unavailable_;
    fit_height();
  }
}

void RankingChart::mouseDoubleClickEvent(QMouseEvent* event) {
  if (result_at(event->position()) != nullptr) {
    emit activated();
  } else {
    mousePressEvent(event);
  }
}

void RankingChart::keyPressEvent(QKeyEvent* event) {
  if (event->key() == Qt::Key_Up && selected_ > 0) {
    select(&report_->ranking[selected_ - 1]);
  } else if (event->key() == Qt::Key_Down && selected_ + 1 < report_->ranking.size()) {
    select(&report_->ranking[selected_ + 1]);
  } else if (event->key() == Qt::Key_Left || event->key() == Qt::Key_Right) {
    shows_unavailable_ = event->key() == Qt::Key_Right;
    fit_height();
  } else {
    QWidget::keyPressEvent(event);
  }
}

}  // namespace blitlens::ui
