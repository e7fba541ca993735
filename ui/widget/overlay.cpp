#include "ui/widget/overlay.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include <QPainter>

#include "ui/widget/drawing.hpp"
#include "ui/widget/frame_graph.hpp"
#include "ui/widget/theme.hpp"
#include "ui/widget/transfer_graph_picture.hpp"

namespace blitlens::ui {
namespace {

// The panel is a grid of monospaced characters.
constexpr int grid_columns = 73;
constexpr int largest_font_px = 12;
constexpr int smallest_full_font_px = 9;
constexpr int smallest_font_px = 8;

/// The grid position of each table column: its left edge for text, or its right edge for numbers.
constexpr std::array<int, OverlayReport::columns> column_edge{0, 14, 36, 43, 51, 58, 67, 73};
constexpr std::size_t text_columns = 2;

QColor host_transfer_colour(const OverlayReport& report) {
  return report.crosses_host ? theme::warning : theme::good;
}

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
  OverlayLayout(const OverlayReport& report, Overlay::Page page, const QFont& font,
                QPainter* painter)
      : painter_(painter),
        cell_(QFontMetricsF(font).horizontalAdvance('0'), std::ceil(QFontMetricsF(font).height())),
        margin_(std::round(cell_.width() * 1.5)),
        y_(margin_) {
    heading(report);
    picture(transfer_graph_lines, draw_transfer_graph, report.transfer_graph);
    rule();
    if (page == Overlay::Page::full) {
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
    write_from(report.strategy.size() + 2, report.transfer_summary, host_transfer_colour(report));
    write_up_to(grid_columns, report.rate, theme::text);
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
  /// bandwidth measured with pinned memory.
  void gauge(const OverlayReport::Gauge& gauge) {
    y_ += 2;
    write_from(0, gauge.name, theme::warning);
    const QRectF bar = line_between(column_edge[1], column_edge[1] + 9).adjusted(0, 3, 0, -3);
    const double share = gauge.use.of_link();
    fill(bar, theme::faint_line);
    fill({bar.topLeft(), QSizeF(bar.width() * std::min(share, 1.0), bar.height())}, theme::warning);
    const double tick = std::min(share / gauge.use.of_pinned, 1.0);
    fill({bar.left() + (bar.width() * tick) - 1, bar.top() - 2, 1, bar.height() + 4}, Qt::white);
    write_from(column_edge[1] + 10, gauge.text, theme::text);
    next_line();
  }

  void totals(const OverlayReport& report) {
    write_from(0, "Bytes to or from the host, per frame", theme::text);
    write_up_to(grid_columns, report.host_bytes, host_transfer_colour(report));
    next_line();
    write_from(0, report.origin + " to finished texture", theme::text);
    write_up_to(grid_columns, report.frame_time, Qt::white);
    next_line();
  }

  QPainter* painter_;
  QSizeF cell_;
  double margin_;
  double y_;
};

}  // namespace

Overlay::Overlay(QWidget* parent) : QWidget(parent) {
  setAttribute(Qt::WA_TransparentForMouseEvents);
}

void Overlay::set_report(OverlayReport report, Page wanted, QSize room) {
  report_ = std::move(report);
  const auto size_of = [&](Page page, int font_px) {
    return OverlayLayout(report_, page, theme::monospace(font_px), nullptr).size();
  };
  const auto largest_font_that_fits = [&](Page page, int smallest_px) -> std::optional<int> {
    for (int font_px = largest_font_px; font_px >= smallest_px; --font_px) {
      if (const QSize needed = size_of(page, font_px); needed.boundedTo(room) == needed) {
        return font_px;
      }
    }
    return std::nullopt;
  };
  const std::optional<int> full_px = wanted == Page::full
                                         ? largest_font_that_fits(Page::full, smallest_full_font_px)
                                         : std::nullopt;
  page_ = full_px ? Page::full : Page::compact;
  const int chosen_px =
      full_px ? *full_px
              : largest_font_that_fits(Page::compact, smallest_font_px).value_or(smallest_font_px);
  setFont(theme::monospace(chosen_px));
  resize(size_of(page_, chosen_px));
  update();
}

void Overlay::paintEvent(QPaintEvent* /*event*/) {
  if (report_.strategy.isEmpty()) {
    return;
  }
  QPainter painter(this);
  painter.setRenderHint(QPainter::Antialiasing);
  painter.setPen(QColor(255, 255, 255, 40));
  painter.setBrush(QColor(12, 14, 18, 236));
  painter.drawRoundedRect(QRectF(rect()).adjusted(0.5, 0.5, -0.5, -0.5), 6, 6);
  painter.setRenderHint(QPainter::Antialiasing, false);
  const OverlayLayout drawn(report_, page_, font(), &painter);
}

}  // namespace blitlens::ui
