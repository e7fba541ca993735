#pragma once

#include <optional>

#include <QWidget>

#include "core/image/view_settings.hpp"

namespace blitlens::ui {

class Navigation;
class Selection;

/// Draws the selection's outline and handles over the picture, and turns drags into changes of the
/// selection. The widget is transparent to the mouse: its parent passes it the events. Positions
/// are in the parent's logical coordinates.
class SelectionFrame : public QWidget {
  Q_OBJECT

 public:
  SelectionFrame(Selection& selection, const Navigation& navigation, QWidget* parent);

  /// Whether a plain drag selects. A drag with Shift always does.
  bool is_tool_on() const { return is_tool_on_; }
  void set_tool_on(bool on) { is_tool_on_ = on; }

  // These return false for an event that has nothing to do with the selection.
  bool press(const QMouseEvent& event);
  bool drag_to(QPointF position);
  bool release(const QMouseEvent& event);
  Qt::CursorShape cursor_for(const QMouseEvent& event) const;

  /// Where the selection is drawn on the filtered picture. Null if there is no selection.
  QRectF outline() const;
  /// Call it when the view or the parent's size has changed.
  void refresh();

 protected:
  void paintEvent(QPaintEvent* event) override;

 private:
  struct Drag {
    QPointF pressed_at;
    Vector start;                 ///< the same point in the picture, where a zoom cannot move it
    std::optional<Rect> initial;  ///< the selection being adjusted; empty while selecting anew
    Qt::Edges edges;              ///< those that follow the pointer: all four for a move
    bool has_moved = false;
  };

  /// The outline in the pane that contains `position`.
  QRectF outline_at(QPointF position) const;
  /// The edges that a drag from this event would move. None if it would not adjust the selection.
  Qt::Edges edges_under(const QMouseEvent& event) const;
  void end_drag();

  Selection* selection_;
  const Navigation* navigation_;
  std::optional<Drag> drag_;
  bool is_tool_on_ = false;
};

}  // namespace blitlens::ui
