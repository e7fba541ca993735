#include "ui/inspector/waveform_chart.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <span>

#include <QHelpEvent>
#include <QPainter>
#include <QToolTip>

#include "core/image/value_range.hpp"
#include "core/render/pixel_probe.hpp"
#include "ui/widget/drawing.hpp"
#include "ui/widget/theme.hpp"
#include "ui/widget/value_text.hpp"

namespace blitlens::ui {
namespace {

constexpr int waveform_height = Waveform::levels / 2;
constexpr int waveform_margin = 6;  // above and below, for half of a label
constexpr int waveform_divisions = 4;

/// The opacity of a point that has this share of its column's pixels. A single pixel stays visible.
int trace_opacity(float share) {
  constexpr float faintest = 40;
  constexpr float brightest_share = 0.1F;
  const float strength = std::sqrt(std::min(share / brightest_share, 1.0F));
  return share > 0 ? static_cast<int>(faintest + ((255 - faintest) * strength)) : 0;
}

/// Draws the waveform as an image, with a pixel for each of its columns and each `levels_in_row`
/// levels.
QImage trace_image(const Waveform& waveform, int levels_in_row) {
  constexpr std::array parade_colours{qRgb(255, 96, 96), qRgb(96, 240, 112), qRgb(112, 150, 255)};
  const int rows = Waveform::levels / levels_in_row;
  QImage image(waveform.traces * waveform.columns, rows, QImage::Format_ARGB32);
  auto* pixels = reinterpret_cast<QRgb*>(image.bits());
  const auto total = [](std::span<const std::uint32_t> counts) {
    return static_cast<float>(std::accumulate(counts.begin(), counts.end(), std::uint32_t{0}));
  };
  std::span<const std::uint32_t> rest = waveform.counts;
  for (int x = 0; x < image.width(); ++x) {
    const QRgb colour =
        waveform.traces == 1 ? theme::text.rgb() : parade_colours.at(x / waveform.columns);
    // Columns differ in how many of the picture's they cover.
    const float in_column = std::max(total(rest.first(Waveform::levels)), 1.0F);
    for (int y = rows - 1; y >= 0; --y, rest = rest.subspan(levels_in_row)) {
      pixels[(y * image.width()) + x] =
          qRgba(qRed(colour), qGreen(colour), qBlue(colour),
                trace_opacity(total(rest.first(levels_in_row)) / in_column));
    }
  }
  return image;
}

}  // namespace

WaveformChart::WaveformChart(QWidget* parent) : QWidget(parent) {
  setFont(theme::monospace(10));
  setFixedHeight(waveform_height + (2 * waveform_margin));
}

void WaveformChart::show_counts(std::shared_ptr<const Waveform> waveform,
                                const WorkingFormat& format) {
  if (waveform != waveform_ || format != format_) {
    waveform_ = std::move(waveform);
    format_ = format;
    update();
  }
}

double WaveformChart::fraction_at(double height) const {
  return waveform_ ? std::lerp(waveform_->range.low, waveform_->range.high, height) : height;
}

QString WaveformChart::value_text_at(double height) const {
  const double spread = (fraction_at(1) - fraction_at(0)) * format_.full_scale;
  return rounded_text(value_at_fraction(fraction_at(height), format_), spread);
}

QStringList WaveformChart::axis_labels() const {
  QStringList labels;
  for (int line = 0; line <= waveform_divisions; ++line) {
    labels.append(value_text_at(static_cast<double>(line) / waveform_divisions));
  }
  return labels;
}

QRect WaveformChart::plot() const {
  int widest = 0;
  for (const QString& label : axis_labels()) {
    widest = std::max(widest, fontMetrics().horizontalAdvance(label));
  }
  return rect().adjusted(widest + 4, waveform_margin, 0, -waveform_margin);
}

bool WaveformChart::event(QEvent* event) {
  if (const auto* help = dynamic_cast<QHelpEvent*>(event); help != nullptr && waveform_) {
    const double height =
        std::clamp((plot().bottom() - help->y()) / (waveform_height - 1.0), 0., 1.);
    const std::optional<double> nits = grey_nits(fraction_at(height), format_);
    QToolTip::showText(help->globalPos(),
                       value_text_at(height) + (nits ? ", " + rounded_text(*nits) + " nits" : ""));
    return true;
  }
  return QWidget::event(event);
}

void WaveformChart::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  const QRect area = plot();
  painter.fillRect(area, theme::base);
  for (int line = 0; const QString& label : axis_labels()) {
    const int y = area.bottom() - (line * (area.height() - 1) / waveform_divisions);
    painter.fillRect(area.left(), y, area.width(), 1, theme::faint_line);
    draw_text(painter, QRectF(0, y, area.left() - 4, 1), Qt::AlignRight, label,
              theme::secondary_text);
    ++line;
  }
  if (waveform_) {
    // Smoothing would blur the few columns of a tiny picture into each other.
    painter.setRenderHint(QPainter::SmoothPixmapTransform,
                          waveform_->traces * waveform_->columns > area.width() / 2);
    painter.drawImage(area, trace_image(*waveform_, devicePixelRatioF() >= 2 ? 1 : 2));
  }
}

}  // namespace blitlens::ui
