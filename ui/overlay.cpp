#include "ui/overlay.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include <QPainter>

#include "ui/theme.hpp"

namespace blitlens::ui {
namespace {

// The panel is a grid of monospaced characters.
constexpr int grid_columns = 73;
constexpr int graph_lines = 3;
constexpr int largest_type_px = 12;
constexpr int smallest_type_px = 8;

/// Where each column of the table starts, for text, or ends, for numbers.
constexpr std::array<int, OverlayReport::columns> column_edge{0, 14, 36, 43, 51, 58, 67, 73};
constexpr std::size_t text_columns = 2;

QFont panel_font(int pixel_size) {
  QFont font("DejaVu Sans Mono");
  font.setStyleHint(QFont::Monospace);
  font.setPixelSize(pixel_size);
  return font;
}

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

/// The first of 1, 2, 5, 10, 20... times a power of ten that is at least `value`.
double round_up_for_axis(double value) {
  const double decade = std::pow(10, std::floor(std::log10(std::max(value, 0.01))));
  for (const double step : {1, 2, 5}) {
    if (value <= step * decade) {
      return step * decade;
    }
  }
  return 10 * decade;
}

/// Lays a report out from top to bottom. With no painter it only measures.
class Sheet {
 public:
  Sheet(const OverlayReport& report, const QFont& font, QPainter* painter)
      : painter_(painter),
        cell_(QFontMetricsF(font).horizontalAdvance('0'), std::ceil(QFontMetricsF(font).height())),
        margin_(std::round(cell_.width() * 1.5)),
        y_(margin_) {
    heading(report);
    rule();
    table(report);
    rule();
    totals(report);
    graph(report.history, report.frame_p95);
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
      painter_->setPen(colour);
      painter_->drawText(area, static_cast<int>(side | Qt::AlignVCenter) | Qt::TextDontClip, text);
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
    y_ += 4;
    if (painter_ != nullptr) {
      painter_->fillRect(QRectF(margin_, y_, grid_columns * cell_.width(), 1),
                         QColor(255, 255, 255, 36));
    }
    y_ += 5;
  }

  void heading(const OverlayReport& report) {
    from(0, report.strategy, Qt::white);
    from(report.strategy.size() + 2, report.route, colour_of_route(report));
    up_to(grid_columns, report.rate, theme::text);
    next_line();
    for (const QString& line : wrapped(report.source) + wrapped(report.decoder)) {
      from(0, line, theme::quiet_text);
      next_line();
    }
  }

  void row(const OverlayReport::Row& row) {
    for (std::size_t i = 0; i < OverlayReport::columns; ++i) {
      i < text_columns ? from(column_edge.at(i), row.cells.at(i), row.colour)
                       : up_to(column_edge.at(i), row.cells.at(i), row.colour);
    }
    next_line();
  }

  void table(const OverlayReport& report) {
    row({{"", "", "", "CPU ms   ", "", "GPU ms   "}, theme::quiet_text});
    row({{"stage", "memory", "median", "p95", "median", "p95", "bytes", "GB/s"},
         theme::quiet_text});
    std::ranges::for_each(report.rows, [this](const auto& each) { row(each); });
  }

  void totals(const OverlayReport& report) {
    from(0, "Bytes to or from the host, per frame", theme::text);
    up_to(grid_columns, report.host_bytes, colour_of_route(report));
    next_line();
    from(0, "Decoded frame to finished texture", theme::text);
    up_to(grid_columns, report.frame_time, Qt::white);
    next_line();
  }

  /// One bar per frame, the newest on the right, and those of earlier settings in grey.
  void graph(const std::vector<FrameTime>& history, Duration p95) {
    constexpr int label_columns = 8;
    y_ += 6;
    QRectF plot = line_between(label_columns, grid_columns);
    plot.setHeight(graph_lines * cell_.height());
    if (painter_ != nullptr && !history.empty()) {
      const Configuration current = history.back().configuration;
      const double top_ms = round_up_for_axis(in_ms(p95) * 1.25);  // one spike must not flatten all
      up_to(label_columns - 1, QString("%1 ms").arg(top_ms), theme::quiet_text);

      painter_->fillRect(plot, QColor(255, 255, 255, 14));
      const double width = plot.width() / Statistics::default_window;
      double x = plot.right() - (width * static_cast<double>(history.size()));
      for (const FrameTime& frame : history) {
        const double share = std::min(in_ms(frame.whole.value_or(Duration{})) / top_ms, 1.0);
        const QColor colour = share < 1 ? theme::accent : theme::costly;
        painter_->fillRect(QRectF(x, plot.bottom(), width, -share * plot.height()).normalized(),
                           frame.configuration == current ? colour : theme::quiet_text.darker(170));
        x += width;
      }
    }
    y_ = plot.bottom() - cell_.height();
    up_to(label_columns - 1, "0", theme::quiet_text);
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

void Overlay::set_report(OverlayReport report, QSize room) {
  report_ = std::move(report);
  for (int type_px = largest_type_px;; --type_px) {
    const QFont font = panel_font(type_px);
    const QSize needed = Sheet(report_, font, nullptr).size();
    if (needed.boundedTo(room) == needed || type_px == smallest_type_px) {
      setFont(font);
      resize(needed);
      break;
    }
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
  const Sheet sheet(report_, font(), &painter);
}

}  // namespace blitlens::ui
