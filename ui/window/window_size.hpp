#pragma once

#include <QByteArray>
#include <QSize>

class QWidget;

namespace blitlens::ui {

// `available` is the part of the screen that windows may use.
/// The largest window that fits, allowing for its title bar.
QSize room_for_a_window(QSize available);
/// The main window's size at first start.
QSize first_window_size(QSize available);

/// Restores a geometry from QWidget::saveGeometry, and fits the window and its title bar on the
/// screen.
void restore_window_size(QWidget& window, const QByteArray& geometry);

}  // namespace blitlens::ui
