#include "ui/widget/transfer_graph_picture.hpp"

#include <cmath>

#include <QPainter>

#include "core/timing/units.hpp"
#include "ui/widget/drawing.hpp"
#include "ui/widget/overlay_colours.hpp"
#include "ui/widget/text.hpp"
#include "ui/widget/theme.hpp"

namespace blitlens::ui {
namespace {

constexpr double band_lines = 1.5;

class TransferGraphPicture {
 public:
  TransferGraphPicture(QPainter& painter, const QRectF& area, std::span<const TransferNode> nodes)
      : painter_(&painter),
        area_(area),
        nodes_(nodes),
        line_height_(area.height() / transfer_graph_lines),
        char_width_(QFontMetricsF(painter.font()).horizontalAdvance('0')) {}

  void draw() const {
    for (const MemoryDomain domain : {MemoryDomain::host, MemoryDomain::device, MemoryDomain::gl}) {
      const QRectF strip = band(domain);
      painter_->fillRect(strip, theme::faint_fill);
      draw_text(*painter_, strip.adjusted(char_width_ / 2, 0, 0, 0), Qt::AlignLeft,
                to_qt(name(domain)), theme::secondary_text);
    }
    for (std::size_t i = 0; i < nodes_.size(); ++i) {
      draw_node(i);
      if (i > 0) {
        draw_edge(i);
      }
    }
  }

 private:
  QRectF band(MemoryDomain domain) const {
    const double height = band_lines * line_height_;
    return {area_.left(), area_.top() + (static_cast<int>(domain) * height), area_.width(),
            height - 2};
  }

  QRectF box(std::size_t i) const {
    const double first = area_.left() + (12 * char_width_);
    const double last = area_.right() - (4.5 * char_width_);
    const double share = static_cast<double>(i) / static_cast<double>(nodes_.size() - 1);
    QRectF result(0, 0, (static_cast<double>(nodes_[i].name.size()) + 0.8) * char_width_,
                  line_height_ + 1);
    result.moveCenter({std::lerp(first, last, share), band(nodes_[i].domain).center().y()});
    return result;
  }

  void draw_node(std::size_t i) const {
    const QColor colour = nodes_[i].name == kernels_node ? stage_colour::kernel : theme::text;
    painter_->setPen(colour.darker(170));
    painter_->setBrush(theme::base);
    painter_->drawRoundedRect(box(i), 3, 3);
    draw_text(*painter_, box(i), Qt::AlignHCenter, to_qt(nodes_[i].name), colour);
  }

  void draw_edge(std::size_t i) const {
    const std::optional<StageSummary>& copy = nodes_[i].copy;
    const QColor colour = copy ? stage_colour::of(copy->stage) : stage_colour::no_transfer;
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
    QRectF label_area((from.center().x() + to.center().x()) / 2,
                      band(MemoryDomain::gl).bottom() + 3, 0, line_height_);
    for (const QString& line : lines) {
      draw_text(*painter_, label_area, Qt::AlignHCenter, line, colour);
      label_area.translate(0, line_height_);
    }
  }

  QPainter* painter_;
  QRectF area_;
  std::span<const TransferNode> nodes_;
  double line_height_;
  double char_width_;
};

}  // namespace

void draw_transfer_graph(QPainter& painter, const QRectF& area,
                         std::span<const TransferNode> nodes) {
  painter.save();
  painter.setRenderHint(QPainter::Antialiasing);
  QFont font = painter.font();
  font.setPixelSize(font.pixelSize() - (nodes.size() > 5 ? 2 : 1));
  painter.setFont(font);
  TransferGraphPicture(painter, area, nodes).draw();
  painter.restore();
}

}  // namespace blitlens::ui
