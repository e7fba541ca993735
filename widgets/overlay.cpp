#include "widgets/overlay.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include <QPainter>

#include "widgets/drawing.hpp"
#include "widgets/frame_graph.hpp"
#include "widgets/journey_picture.hpp"
#include "widgets/theme.hpp"

namespace blitlens::ui {
namespace {

// The panel is a grid of monospaced characters.
constexpr int grid_columns = 73;
constexpr int largest_type_px = 12;
constexpr int smallest_full_type_px = 9;
constexpr int smallest_type_px = 8;

/// Where each column of the table starts, for text, or ends, for numbers.
constexpr std::array<int, OverlayReport::columns> column_edge{0, 14, 36, 43, 51, 58, 67, 73};
constexpr std::size_t text_columns = 2;

QColor colour_of_route(const OverlayReport& report) {
  return report.crosses_host ? theme::costly : theme::good;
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

/// Lays a report out from top to bottom. With no painter it only measures.
class Sheet {
 public:
  Sheet(const OverlayReport& report, Overlay::Page page, const QFont& font, QPainter* painter)
      : painter_(painter),
        cell_(QFontMetricsF(font).horizontalAdvance('0'), std::ceil(QFontMetricsF(font).height())),
        margin_(std::round(cell_.width() * 1.5)),
        y_(margin_) {
    heading(report);
    picture(journey_lines, draw_journey, report.journey);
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
    paragraph(report.verdict, Qt::white);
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
  void from(qsizetype column, const QString& text, const QColor& colour) {
    write(line_between(column, grid_columns), Qt::AlignLeft, text, colour);
  }
  void up_to(int column, const QString& text, const QColor& colour) {
    write(line_between(0, column), Qt::AlignRight, text, colour);
  }
  void next_line() { y_ += cell_.height(); }

  void rule() {
    fill({margin_, y_ + 4, grid_columns * cell_.width(), 1}, theme::faint_line);
    y_ += 9;
  }

  void paragraph(const QString& text, const QColor& colour) {
    for (const QString& line : wrapped(text)) {
      from(0, line, colour);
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
    from(0, report.strategy, Qt::white);
    from(report.strategy.size() + 2, report.route, colour_of_route(report));
    up_to(grid_columns, report.rate, theme::text);
    next_line();
    paragraph(report.source, theme::quiet_text);
    if (!report.decoder.isEmpty()) {
      paragraph(report.decoder, theme::quiet_text);
    }
  }

  void row(const OverlayReport::Row& row) {
    from(column_edge[0], row.cells[0], row.colour);
    if (row.cells[0].size() < column_edge[1]) {  // a fused kernel's name needs both columns
      from(column_edge[1], row.cells[1], row.colour);
    }
    for (std::size_t i = text_columns; i < OverlayReport::columns; ++i) {
      up_to(column_edge.at(i), row.cells.at(i), row.colour);
    }
    next_line();
  }

  void table(const OverlayReport& report) {
    row({{"", "", "", "CPU ms   ", "", "GPU ms   "}, theme::quiet_text});
    row({{"stage", "memory", "median", "p95", "median", "p95", "bytes", "GB/s"},
         theme::quiet_text});
    std::ranges::for_each(report.rows, [this](const auto& each) { row(each); });
  }

  /// The bar is the link, and its tick the pinned bandwidth.
  void gauge(const OverlayReport::Gauge& gauge) {
    y_ += 2;
    from(0, gauge.name, theme::costly);
    const QRectF bar = line_between(column_edge[1], column_edge[1] + 9).adjusted(0, 3, 0, -3);
    const double share = gauge.use.of_link();
    fill(bar, theme::faint_line);
    fill({bar.topLeft(), QSizeF(bar.width() * std::min(share, 1.0), bar.height())}, theme::costly);
    const double tick = std::min(share / gauge.use.of_pinned, 1.0);
    fill({bar.left() + (bar.width() * tick) - 1, bar.top() - 2, 1, bar.height() + 4}, Qt::white);
    from(column_edge[1] + 10, gauge.text, theme::text);
    next_line();
  }

  void totals(const OverlayReport& report) {
    from(0, "Bytes to or from the host, per frame", theme::text);
    up_to(grid_columns, report.host_bytes, colour_of_route(report));
    next_line();
    from(0, report.origin + " to finished texture", theme::text);
    up_to(grid_columns, report.frame_time, Qt::white);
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
  const auto fits = [&](Page page, int smallest_px) {
    for (int type_px = largest_type_px; type_px >= smallest_px; --type_px) {
      const QFont font = theme::monospace(type_px);
      const QSize needed = Sheet(report_, page, font, nullptr).size();
      if (needed.boundedTo(room) == needed || type_px == smallest_type_px) {
        page_ = page;
        setFont(font);
        resize(needed);
        return true;
      }
    }
    return false;
  };
  if (wanted == Page::compact || !fits(Page::full, smallest_full_type_px)) {
    fits(Page::compact, smallest_type_px);
  }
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
  const Sheet sheet(report_, page_, font(), &painter);
}

}  // namespace blitlens::ui
