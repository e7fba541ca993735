#include "ui/widget/overlay_page.hpp"

#include <algorithm>
#include <cmath>

#include <QPainter>

#include "ui/widget/drawing.hpp"
#include "ui/widget/frame_graph.hpp"
#include "ui/widget/overlay_colours.hpp"
#include "ui/widget/transfer_graph_picture.hpp"

namespace blitlens::ui {
namespace {

// The page is a grid of monospaced characters.
constexpr int grid_columns = 73;

/// The grid position of each table column: its left edge for text, or its right edge for numbers.
constexpr std::array<int, OverlayReport::columns> column_edge{0, 14, 36, 43, 51, 58, 67, 73};
constexpr std::size_t text_columns = 2;

QStringList wrapped(const QString& text) {
  QStringList lines{{}};
  for (const QString& word : text.split(' ')) {
    if (lines.back().size() + word.size() > grid_columns) {
      lines.append(QString());
    }
    lines.back() += word + ' ';
  }
  return lines;
}

/// Lays out and draws a report from top to bottom. With a null painter it only measures.
class OverlayLayout {
 public:
  OverlayLayout(const OverlayReport& report, bool has_table, const QFont& font, QPainter* painter)
      : painter_(painter),
        cell_(QFontMetricsF(font).horizontalAdvance('0'), std::ceil(QFontMetricsF(font).height())),
        margin_(std::round(cell_.width() * 1.5)),
        y_(margin_) {
    heading(report);
    picture(transfer_graph_lines, draw_transfer_graph, report.transfer_graph);
    rule();
    if (has_table) {
      table(report);
      y_ += report.gauges.empty() ? 0 : 4;
      std::ranges::for_each(report.gauges, [this](const auto& each) { gauge(each); });
      rule();
    }
    totals(report);
    picture(frame_graph_lines, draw_frame_graph, report.history);
    rule();
    paragraph(report.conclusion, Qt::white);
  }

  QSize size() const {
    return QSizeF((grid_columns * cell_.width()) + (2 * margin_), y_ + margin_).toSize();
  }

 private:
  QRectF line_between(qsizetype first, qsizetype last) const {
    return {margin_ + (static_cast<double>(first) * cell_.width()), y_,
            static_cast<double>(last - first) * cell_.width(), cell_.height()};
  }
  void write(const QRectF& area, Qt::Alignment side, const QString& text, const QColor& colour) {
    if (painter_ != nullptr) {
      draw_text(*painter_, area, side, text, colour);
    }
  }
  void fill(const QRectF& area, const QColor& colour) {
    if (painter_ != nullptr) {
      painter_->fillRect(area, colour);
    }
  }
  void write_from(qsizetype column, const QString& text, const QColor& colour) {
    write(line_between(column, grid_columns), Qt::AlignLeft, text, colour);
  }
  void write_up_to(int column, const QString& text, const QColor& colour) {
    write(line_between(0, column), Qt::AlignRight, text, colour);
  }
  void next_line() { y_ += cell_.height(); }

  void rule() {
    fill({margin_, y_ + 4, grid_columns * cell_.width(), 1}, theme::faint_line);
    y_ += 9;
  }

  void paragraph(const QString& text, const QColor& colour) {
    for (const QString& line : wrapped(text)) {
      write_from(0, line, colour);
      next_line();
    }
  }

  void picture(double lines, const auto& draw, const auto& contents) {
    y_ += 4;
    QRectF area = line_between(0, grid_columns);
    area.setHeight(std::round(lines * cell_.height()));
    if (painter_ != nullptr) {
      draw(*painter_, area, contents);
    }
    y_ = area.bottom();
  }

  void heading(const OverlayReport& report) {
    write_from(0, report.strategy, Qt::white);
    write_from(report.strategy.size() + 2, report.transfer_summary,
               stage_colour::of_host_bytes(report.crosses_host));
    write_up_to(grid_columns,
                report.dropped.isEmpty() ? report.rate : report.rate + " · " + report.dropped,
                theme::text);
    next_line();
    paragraph(report.source, theme::secondary_text);
    if (!report.decoder.isEmpty()) {
      paragraph(report.decoder, theme::secondary_text);
    }
  }

  void row(const OverlayReport::Row& row) {
    write_from(column_edge[0], row.cells[0], row.colour);
    if (row.cells[0].size() < column_edge[1]) {  // a fused kernel's name needs both columns
      write_from(column_edge[1], row.cells[1], row.colour);
    }
    for (std::size_t i = text_columns; i < OverlayReport::columns; ++i) {
      write_up_to(column_edge.at(i), row.cells.at(i), row.colour);
    }
    next_line();
  }

  void table(const OverlayReport& report) {
    row({{"", "", "", "CPU ms   ", "", "GPU ms   "}, theme::secondary_text});
    row({{"stage", "memory", "median", "p95", "median", "p95", "bytes", "GB/s"},
         theme::secondary_text});
    std::ranges::for_each(report.rows, [this](const auto& each) { row(each); });
  }

  /// Draws a transfer's bandwidth gauge. The whole bar is the link's bandwidth, and the tick is the
  /// highest rate that has been measured on it.
  void gauge(const OverlayReport::Gauge& gauge) {
    y_ += 2;
    write_from(0, gauge.name, stage_colour::host_transfer);
    const QRectF bar = line_between(column_edge[1], column_edge[1] + 9).adjusted(0, 3, 0, -3);
    const double share = gauge.use.of_link();
    fill(bar, theme::faint_line);
    fill({bar.topLeft(), QSizeF(bar.width() * share, bar.height())}, stage_colour::host_transfer);
    const double tick = share / gauge.use.of_peak();
    fill({bar.left() + (bar.width() * tick) - 1, bar.top() - 2, 1, bar.height() + 4}, Qt::white);
    write_from(column_edge[1] + 10, gauge.text, theme::text);
    next_line();
  }

  void totals(const OverlayReport& report) {
    for (const auto& [label, figure, colour] : report.totals()) {
      write_from(0, label, theme::text);
      write_up_to(grid_columns, figure, colour);
      next_line();
    }
  }

  QPainter* painter_;
  QSizeF cell_;
  double margin_;
  double y_;
};

}  // namespace

QSize ReportPage::size(const OverlayReport& report) const {
  return OverlayLayout(report, has_table, theme::monospace(font_px), nullptr).size();
}

void ReportPage::draw(QPainter& painter, const OverlayReport& report) const {
  painter.setFont(theme::monospace(font_px));
  const OverlayLayout drawn(report, has_table, painter.font(), &painter);
}

std::optional<ReportPage> largest_page_that_fits(const OverlayReport& report, ReportPage smallest,
                                                 QSize room) {
  for (int font_px = ReportPage::largest_font_px; font_px >= smallest.font_px; --font_px) {
    const ReportPage page{smallest.has_table, font_px};
    if (const QSize needed = page.size(report); needed.boundedTo(room) == needed) {
      return page;
    }
  }
  return std::nullopt;
}

}  // namespace blitlens::ui
