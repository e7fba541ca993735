#include "ui/screen/wipe_handle.hpp"

#include <algorithm>

#include <QMouseEvent>
#include <QPainter>

#include "ui/widget/theme.hpp"

namespace blitlens::ui {
namespace {

constexpr int grip_radius = 11;
constexpr int half_width = grip_radius + 1;

}  // namespace

WipeHandle::WipeHandle(QWidget* parent) : QWidget(parent) {
  setCursor(Qt::SplitHCursor);
}

void WipeHandle::place_at(double fraction) {
  setGeometry(qRound(fraction * parentWidget()->width()) - half_width, 0, 2 * half_width,
              parentWidget()->height());
}

void WipeHandle::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  painter.fillRect(half_width - 1, 0, 1, height(), QColor(0, 0, 0, 170));
  painter.fillRect(half_width, 0, 1, height(), Qt::white);

  // Draw the grip near the bottom, where the overlay seldom covers it.
  painter.setRenderHint(QPainter::Antialiasing);
  painter.translate(half_width, height() - 64);
  painter.setPen(QPen(Qt::white, 1.5));
  painter.setBrush(theme::base);
  painter.drawEllipse(QPointF(), grip_radius, grip_radius);
  for (const double side : {-1, 1}) {
    painter.drawPolyline(QPolygonF({{side * 3, -3.5}, {side * 6.5, 0}, {side * 3, 3.5}}));
  }
}

void WipeHandle::mousePressEvent(QMouseEvent* event) {
  grip_offset_ = event->position().x() - half_width;
}

void WipeHandle::mouseMoveEvent(QMouseEvent* event) {
  if (event->buttons() == Qt::NoButton) {
    event->ignore();  // the parent needs the event for the pixel probe
    return;
  }
  const double x = mapToParent(event->position()).x() - grip_offset_;
  emit dragged_to(std::clamp(x / parentWidget()->width(), 0.0, 1.0));
}

}  // namespace blitlens::ui
