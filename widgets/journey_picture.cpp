#include "widgets/journey_picture.hpp"

#include <array>
#include <cmath>

#include <QPainter>

#include "core/timing/units.hpp"
#include "widgets/drawing.hpp"
#include "widgets/text.hpp"
#include "widgets/theme.hpp"

namespace blitlens::ui {
namespace {

constexpr std::array realm_names{"host", "device", "GL"};
constexpr double band_lines = 1.5;

class JourneyPicture {
 public:
  JourneyPicture(QPainter& painter, const QRectF& area, std::span<const Stop> stops)
      : painter_(&painter),
        area_(area),
        stops_(stops),
        line_(area.height() / journey_lines),
        letter_(QFontMetricsF(painter.font()).horizontalAdvance('0')) {}

  void draw() const {
    for (std::size_t i = 0; i < realm_names.size(); ++i) {
      const QRectF strip = band(static_cast<Realm>(i));
      painter_->fillRect(strip, theme::faint_fill);
      draw_text(*painter_, strip.adjusted(letter_ / 2, 0, 0, 0), Qt::AlignLeft, realm_names.at(i),
                theme::quiet_text);
    }
    for (std::size_t i = 0; i < stops_.size(); ++i) {
      draw_stop(i);
      if (i > 0) {
        draw_leg(i);
      }
    }
  }

 private:
  QRectF band(Realm realm) const {
    const double height = band_lines * line_;
    return {area_.left(), area_.top() + (static_cast<int>(realm) * height), area_.width(),
            height - 2};
  }

  QRectF box(std::size_t i) const {
    const double first = area_.left() + (12 * letter_);
    const double last = area_.right() - (4.5 * letter_);
    const double share = static_cast<double>(i) / static_cast<double>(stops_.size() - 1);
    QRectF result(0, 0, (static_cast<double>(stops_[i].name.size()) + 0.8) * letter_, line_ + 1);
    result.moveCenter({std::lerp(first, last, share), band(stops_[i].realm).center().y()});
    return result;
  }

  void draw_stop(std::size_t i) const {
    const QColor colour = stops_[i].name == kernels_stop ? theme::accent : theme::text;
    painter_->setPen(colour.darker(170));
    painter_->setBrush(theme::well);
    painter_->drawRoundedRect(box(i), 3, 3);
    draw_text(*painter_, box(i), Qt::AlignHCenter, to_qt(stops_[i].name), colour);
  }

  void draw_leg(std::size_t i) const {
    const std::optional<StageSummary>& copy = stops_[i].copy;
    QColor colour = theme::good;
    if (copy) {
      colour = copy->stage.crosses_host() ? theme::costly : theme::text;
    }
    const QRectF from = box(i - 1);
    const QRectF to = box(i);
    const QPointF start(from.right() + 1, from.center().y());
    const double turn = (from.right() + to.left() - 4) / 2;
    const QPointF tip(to.left() - 1, to.center().y());
    painter_->setPen(QPen(colour, 1.5, copy ? Qt::SolidLine : Qt::DotLine, Qt::FlatCap));
    painter_->drawPolyline(
        QPolygonF({start, {turn, start.y()}, {turn, tip.y()}, tip - QPointF(4, 0)}));
    painter_->setPen(Qt::NoPen);
    painter_->setBrush(colour);
    painter_->drawPolygon(QPolygonF({tip, tip + QPointF(-6, -3.5), tip + QPointF(-6, 3.5)}));

    QStringList lines{"no copy"};
    if (copy) {
      const std::optional<double> rate = copy->gigabytes_per_second();
      lines = {to_qt(copy->stage.name), to_qt(bytes_text(copy->stage.bytes)),
               to_qt(milliseconds_text(copy->cost()) + " ms"),
               rate ? to_qt(rate_text(*rate) + " GB/s") : ""};
    }
    QRectF place((from.center().x() + to.center().x()) / 2, band(Realm::gl).bottom() + 3, 0, line_);
    for (const QString& line : lines) {
      draw_text(*painter_, place, Qt::AlignHCenter, line, colour);
      place.translate(0, line_);
    }
  }

  QPainter* painter_;
  QRectF area_;
  std::span<const Stop> stops_;
  double line_;
  double letter_;
};

}  // namespace

void draw_journey(QPainter& painter, const QRectF& area, std::span<const Stop> stops) {
  painter.save();
  painter.setRenderHint(QPainter::Antialiasing);
  QFont font = painter.font();
  font.setPixelSize(font.pixelSize() - (stops.size() > 5 ? 2 : 1));
  painter.setFont(font);
  JourneyPicture(painter, area, stops).draw();
  painter.restore();
}

}  // namespace blitlens::ui
