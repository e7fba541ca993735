#include "ui/window/window_size.hpp"

#include <algorithm>

#include <QScreen>
#include <QWidget>

namespace blitlens::ui {
namespace {

/// Room for the window manager's frame, whose size is unknown until the window is shown.
constexpr QMargins window_frame(2, 38, 2, 6);

}  // namespace

QSize room_for_a_window(QSize available) {
  return available.shrunkBy(window_frame);
}

QSize first_window_size(QSize available) {
  constexpr QSize comfortable(1280, 720);
  constexpr int laptop_rows = 900;
  const QSize room = room_for_a_window(available);
  return available.height() < laptop_rows
             ? room
             : (available * 2 / 3).expandedTo(comfortable).boundedTo(room);
}

void restore_window_size(QWidget& window, const QByteArray& geometry) {
  window.resize(first_window_size(window.screen()->availableSize()));
  // Qt refuses a geometry from a screen of a very different width.
  if (!window.restoreGeometry(geometry)) {
    return;
  }
  const QRect available = window.screen()->availableGeometry();
  const QRect room = available - window_frame;
  const QRect stored = window.geometry();
  const bool is_too_large = stored.width() > room.width() || stored.height() > room.height();
  if (!window.isMaximized() && (is_too_large || !available.contains(stored))) {
    QRect fitted(stored.topLeft(), stored.size().boundedTo(room.size()));
    fitted.moveTo(std::clamp(fitted.x(), room.x(), room.x() + room.width() - fitted.width()),
                  std::clamp(fitted.y(), room.y(), room.y() + room.height() - fitted.height()));
    window.setGeometry(fitted);
  }
}

}  // namespace blitlens::ui
