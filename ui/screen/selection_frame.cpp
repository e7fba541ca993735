#include "ui/screen/selection_frame.hpp"

#include <algorithm>
#include <cmath>

#include <QMouseEvent>
#include <QPainter>

#include "ui/screen/selection.hpp"
#include "ui/widget/navigation.hpp"
#include "ui/widget/theme.hpp"

namespace blitlens::ui {
namespace {

/// How near to an edge, in logical pixels, the pointer must be to grab it.
constexpr double grab_reach = 6;
constexpr double handle_radius = 3;
/// A press that moves less than this is a click.
constexpr double least_drag = 3;
constexpr Qt::Edges all_edges = Qt::LeftEdge | Qt::RightEdge | Qt::TopEdge | Qt::BottomEdge;

/// The pixels from `first` up to, but not including, `end` along one axis.
struct Interval {
  int first = 0;
  int end = 0;
};

Interval columns_in(const Rect& rect) {
  return {rect.x, rect.x + rect.size.width};
}

Interval rows_in(const Rect& rect) {
  return {rect.y, rect.y + rect.size.height};
}

Rect rect_from(Interval columns, Interval rows) {
  return {columns.first, rows.first, {columns.end - columns.first, rows.end - rows.first}};
}

/// The pixels at both ends of a drag, and all between them.
Interval swept_interval(double from, double to, Interval limits) {
  const auto pixel = [&](double place) {
    return static_cast<int>(std::clamp<double>(std::floor(place), limits.first, limits.end - 1));
  };
  return {pixel(std::min(from, to)), pixel(std::max(from, to)) + 1};
}

/// Moves either end or both by whole pixels. An end may be dragged past the other.
Interval adjusted_interval(Interval initial, bool moves_first, bool moves_end, double shift,
                           Interval limits) {
  if (!moves_first && !moves_end) {
    return initial;
  }
  // A filter's region that is shown as the selection can reach beyond the crop.
  limits = {std::min(limits.first, initial.first), std::max(limits.end, initial.end)};
  const int least = limits.first - (moves_first ? initial.first : initial.end);
  const int most = limits.end - (moves_end ? initial.end : initial.first);
  const auto pixels = static_cast<int>(std::clamp<double>(std::round(shift), least, most));
  const int a = initial.first + (moves_first ? pixels : 0);
  const int b = initial.end + (moves_end ? pixels : 0);
  if (a == b) {
    return moves_first ? Interval{b - 1, b} : Interval{a, a + 1};
  }
  return {std::min(a, b), std::max(a, b)};
}

/// Which of two opposite edges is within reach. The middle of a small selection is left free, so
/// that it can still be moved.
Qt::Edges nearer_edge(double position, double first, double end, Qt::Edge first_edge,
                      Qt::Edge end_edge) {
  const double inward = std::min(grab_reach, (end - first) / 4);
  if (position <= first + inward) {
    return first_edge;
  }
  return position >= end - inward ? end_edge : Qt::Edges();
}

}  // namespace

SelectionFrame::SelectionFrame(Selection& selection, const Navigation& navigation, QWidget* parent)
    : QWidget(parent), selection_(&selection), navigation_(&navigation) {
  setAttribute(Qt::WA_TransparentForMouseEvents);
  hide();
  connect(&selection, &Selection::changed, this, [this] {
    if (!selection_->rect()) {
      end_drag();  // Esc can clear the selection in the middle of one
    }
    refresh();
  });
}

bool SelectionFrame::press(const QMouseEvent& event) {
  const std::optional<Placement> placement = navigation_->placement_at(event.position());
  const Qt::Edges edges = edges_under(event);
  const bool selects = is_tool_on_ || event.modifiers().testFlag(Qt::ShiftModifier);
  if (!placement || event.button() != Qt::LeftButton || (!edges && !selects)) {
    return false;
  }
  drag_ = {event.position(), placement->to_picture(navigation_->in_device_pixels(event.position())),
           edges != 0 ? selection_->rect() : std::nullopt, edges};
  if (drag_->initial) {
    emit selection_->adjusting_changed(true);
  }
  return true;
}

bool SelectionFrame::drag_to(QPointF position) {
  if (!drag_) {
    return false;
  }
  auto& [pressed_at, start, initial, edges, has_moved] = *drag_;
  const std::optional<Placement> placement = navigation_->placement_at(pressed_at);
  has_moved = has_moved || (position - pressed_at).manhattanLength() >= least_drag;
  if (!placement || !has_moved) {
    return true;
  }
  const Vector now = placement->to_picture(navigation_->in_device_pixels(position));
  const Interval columns = columns_in(placement->part());
  const Interval rows = rows_in(placement->part());
  if (initial) {
    selection_->set(
        rect_from(adjusted_interval(columns_in(*initial), edges.testFlag(Qt::LeftEdge),
                                    edges.testFlag(Qt::RightEdge), now.x - start.x, columns),
                  adjusted_interval(rows_in(*initial), edges.testFlag(Qt::TopEdge),
                                    edges.testFlag(Qt::BottomEdge), now.y - start.y, rows)));
  } else {
    selection_->set(
        rect_from(swept_interval(start.x, now.x, columns), swept_interval(start.y, now.y, rows)));
  }
  return true;
}

bool SelectionFrame::release(const QMouseEvent& event) {
  if (!drag_ || event.button() != Qt::LeftButton) {
    return false;
  }
  const bool is_click_outside = !drag_->has_moved && !drag_->initial;
  end_drag();
  if (is_click_outside) {
    selection_->set(std::nullopt);
  }
  return true;
}

Qt::CursorShape SelectionFrame::cursor_for(const QMouseEvent& event) const {
  const Qt::Edges edges = edges_under(event);
  const bool is_across = edges.testAnyFlags(Qt::LeftEdge | Qt::RightEdge);
  const bool is_down = edges.testAnyFlags(Qt::TopEdge | Qt::BottomEdge);
  if (edges == all_edges) {
    return Qt::SizeAllCursor;
  }
  if (is_across && is_down) {
    return edges.testFlag(Qt::LeftEdge) == edges.testFlag(Qt::TopEdge) ? Qt::SizeFDiagCursor
                                                                       : Qt::SizeBDiagCursor;
  }
  if (is_across || is_down) {
    return is_across ? Qt::SizeHorCursor : Qt::SizeVerCursor;
  }
  return Qt::CrossCursor;
}

QRectF SelectionFrame::outline() const {
  return outline_at(parentWidget()->rect().topRight());
}

void SelectionFrame::refresh() {
  resize(parentWidget()->size());
  setVisible(selection_->rect().has_value());
  update();
}

void SelectionFrame::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  const QRectF left = outline_at({});
  const QRectF right = outline();
  const QList<QRectF> boxes = left == right ? QList{right} : QList{left, right};  // side by side
  const double pane_width = width() / static_cast<double>(boxes.size());
  for (double pane_left = 0; const QRectF& box : boxes) {
    painter.setClipRect(QRectF(pane_left, 0, pane_width, height()));
    pane_left += pane_width;
    // A light line inside a dark one shows on any picture. Both lie outside the selected pixels.
    painter.setBrush(Qt::NoBrush);
    for (const auto& [gap, colour] : {std::pair(1.5, theme::base), std::pair(0.5, theme::accent)}) {
      painter.setPen(QPen(colour, 1, Qt::SolidLine, Qt::SquareCap, Qt::MiterJoin));
      painter.drawRect(box.adjusted(-gap, -gap, gap, gap));
    }
    if (std::min(box.width(), box.height()) < 6 * handle_radius) {
      continue;  // handles would hide the selection
    }
    painter.setPen(theme::base);
    painter.setBrush(Qt::white);
    for (const double x : {box.left(), box.center().x(), box.right()}) {
      for (const double y : {box.top(), box.center().y(), box.bottom()}) {
        if (QPointF(x, y) != box.center()) {
          painter.drawRect(QRectF(x - handle_radius - 0.5, y - handle_radius - 0.5,
                                  (2 * handle_radius) + 1, (2 * handle_radius) + 1));
        }
      }
    }
  }
}

QRectF SelectionFrame::outline_at(QPointF position) const {
  const std::optional<Placement> placement = navigation_->placement_at(position);
  const std::optional<Rect>& rect = selection_->rect();
  if (!placement || !rect) {
    return {};
  }
  const auto corner = [&](double x, double y) {
    const Vector place = placement->to_screen({x, y});
    return QPointF(std::round(place.x), std::round(place.y)) / devicePixelRatioF();
  };
  return {corner(rect->x, rect->y), corner(columns_in(*rect).end, rows_in(*rect).end)};
}

Qt::Edges SelectionFrame::edges_under(const QMouseEvent& event) const {
  const QPointF position = event.position();
  const QRectF box = outline_at(position);
  if (!selection_->rect() || event.modifiers().testFlag(Qt::ShiftModifier) ||
      !box.adjusted(-grab_reach, -grab_reach, grab_reach, grab_reach).contains(position)) {
    return {};
  }
  const Qt::Edges edges =
      nearer_edge(position.x(), box.left(), box.right(), Qt::LeftEdge, Qt::RightEdge) |
      nearer_edge(position.y(), box.top(), box.bottom(), Qt::TopEdge, Qt::BottomEdge);
  return edges != 0 ? edges : all_edges;
}

void SelectionFrame::end_drag() {
  const bool was_adjusting = drag_ && drag_->initial;
  drag_.reset();
  if (was_adjusting) {
    emit selection_->adjusting_changed(false);
  }
}

}  // namespace blitlens::ui
