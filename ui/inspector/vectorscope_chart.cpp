#include "ui/inspector/vectorscope_chart.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include <QPainter>
#include <QtMath>

#include "core/filters/conversion.hpp"
#include "ui/widget/drawing.hpp"
#include "ui/widget/text.hpp"
#include "ui/widget/theme.hpp"

namespace blitlens::ui {
namespace {

constexpr int vectorscope_pixels = 216;
constexpr double chroma_at_rim = 0.64;  // pure green reaches 0.6
constexpr double chroma_of_bin = 1.0 / (Vectorscope::side - 1);

struct ColourBar {
  const char* name;
  Qt::GlobalColor colour;
};

constexpr auto colour_bars = std::to_array<ColourBar>({{"R", Qt::red},
                                                       {"Mg", Qt::magenta},
                                                       {"B", Qt::blue},
                                                       {"Cy", Qt::cyan},
                                                       {"G", Qt::green},
                                                       {"Yl", Qt::yellow}});

/// A light colour of this chroma.
QRgb tint_of_bin(int cb, int cr, int opacity) {
  const int blue = cb - Vectorscope::neutral;
  const int red = cr - Vectorscope::neutral;
  const auto level = [](int offset) { return std::clamp(215 + offset, 0, 255); };
  return qRgba(level(2 * red), level(-red - (blue / 2)), level(2 * blue), opacity);
}

/// Draws the counts as an image with a margin of one bin. Each bin also lights its neighbours a
/// little, so that a flat colour is a dot that can be seen. Opacity follows the logarithm of the
/// count.
QImage chroma_image(const Vectorscope& vectorscope) {
  constexpr int side = Vectorscope::side;
  constexpr double faintest = 40;
  const double pixels = std::accumulate(vectorscope.counts.begin(), vectorscope.counts.end(), 0.0);
  const double gain = (255 - faintest) / std::log(std::max(pixels / 200, 2.0));
  QImage image(side + 2, side + 2, QImage::Format_ARGB32);
  image.fill(Qt::transparent);
  auto* points = reinterpret_cast<QRgb*>(image.bits());
  for (int cr = 0; cr < side; ++cr) {
    for (int cb = 0; cb < side; ++cb) {
      const std::uint32_t count = vectorscope.at(cb, cr);
      if (count == 0) {
        continue;
      }
      const int opacity = static_cast<int>(std::min(faintest + (gain * std::log(count)), 255.0));
      for (int i = 0; i < 9; ++i) {
        QRgb& point = points[((side - 1 - cr + (i / 3)) * image.width()) + cb + (i % 3)];
        const int here = i == 4 ? opacity : opacity * opacity / 400;
        point = here > qAlpha(point) ? tint_of_bin(cb, cr, here) : point;
      }
    }
  }
  return image;
}

}  // namespace

VectorscopeChart::VectorscopeChart(QWidget* parent) : QWidget(parent) {
  setFont(theme::monospace(10));
  setMinimumWidth(vectorscope_pixels);
  setFixedHeight(vectorscope_pixels);
}

void VectorscopeChart::show_counts(std::shared_ptr<const Vectorscope> vectorscope) {
  if (vectorscope != vectorscope_) {
    vectorscope_ = std::move(vectorscope);
    update();
  }
}

QPointF VectorscopeChart::position_of(double cb, double cr) const {
  constexpr double scale = ((vectorscope_pixels / 2.0) - 1) / chroma_at_rim;
  return QRectF(rect()).center() + (QPointF(cb, -cr) * scale);
}

QPointF VectorscopeChart::position_of(const QColor& colour) const {
  const auto [of_red, of_blue] = luma_shares(matrix());
  const double red = colour.redF();
  const double blue = colour.blueF();
  const double luma =
      (of_red * red) + ((1 - of_red - of_blue) * colour.greenF()) + (of_blue * blue);
  return position_of((blue - luma) / (2 * (1 - of_blue)), (red - luma) / (2 * (1 - of_red)));
}

void VectorscopeChart::draw_graticule(QPainter& painter) const {
  const QPointF centre = position_of(0, 0);
  const double radius = position_of(chroma_at_rim, 0).x() - centre.x();
  painter.setPen(theme::faint_line);
  painter.setBrush(theme::base);
  painter.drawEllipse(centre, radius, radius);
  painter.setBrush(Qt::NoBrush);
  painter.drawLine(position_of(-chroma_at_rim, 0), position_of(chroma_at_rim, 0));
  painter.drawLine(position_of(0, -chroma_at_rim), position_of(0, chroma_at_rim));
  QPolygonF hexagon;
  for (const ColourBar& bar : colour_bars) {
    hexagon.append(position_of(bar.colour));
  }
  painter.drawPolygon(hexagon);

  const double skin_angle = qDegreesToRadians(123.0);  // the I axis of NTSC
  painter.setPen(QPen(theme::idle, 1, Qt::DotLine));
  painter.drawLine(centre, position_of(chroma_at_rim * std::cos(skin_angle),
                                       chroma_at_rim * std::sin(skin_angle)));
  for (const ColourBar& bar : colour_bars) {
    const QPointF outwards = position_of(bar.colour) - centre;
    const QPointF target = centre + (0.75 * outwards);
    painter.setPen(theme::secondary_text);
    painter.drawRect(QRectF(target - QPointF(4.5, 4.5), QSizeF(9, 9)));
    const QPointF beside =
        QPointF(-outwards.y(), outwards.x()) * 15 / std::hypot(outwards.x(), outwards.y());
    draw_text(painter, QRectF(target + beside - QPointF(10, 6), QSizeF(20, 12)), Qt::AlignHCenter,
              bar.name, theme::secondary_text);
  }
  draw_text(painter, QRectF(0, height() - 12, width(), 12), Qt::AlignLeft, to_qt(name(matrix())),
            theme::secondary_text);
}

void VectorscopeChart::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  painter.setRenderHints(QPainter::Antialiasing | QPainter::SmoothPixmapTransform);
  draw_graticule(painter);
  if (vectorscope_) {
    constexpr double edge = (Vectorscope::neutral + 1.5) * chroma_of_bin;
    painter.drawImage(QRectF(position_of(-edge, edge), position_of(edge, -edge)),
                      chroma_image(*vectorscope_));
  }
}

}  // namespace blitlens::ui
