#pragma once

#include <vector>

#include <QObject>

class QAction;
class QDockWidget;
class QMainWindow;

namespace blitlens::ui {

/// The panels beside the picture. Each is known by the checkable action that opens and closes it.
/// A closed panel takes no room, and open panels on the same side become tabs. Opening a
/// panel or narrowing the window leaves the picture half of the window's width, if the panels can
/// be made that narrow.
class Docks : public QObject {
  Q_OBJECT

 public:
  explicit Docks(QMainWindow& window);
  /// Deletes the panels. Hiding them calls the player, so this must happen before it is destroyed.
  ~Docks() override;

  /// Adds a closed panel. Its title also identifies it in stored layouts.
  QDockWidget& add(const QString& title, QWidget* panel, QAction* toggle, Qt::DockWidgetArea side);
  /// Restores the sides and widths from QMainWindow::saveState, and shows the panels whose actions
  /// are checked.
  void restore(const QByteArray& layout);

  /// Opens a panel and brings it to the front, or closes it.
  void set_open(QAction* toggle, bool is_open);
  /// False for a panel that is closed, behind another tab, or hidden by `set_all_hidden`.
  bool is_in_view(QAction* toggle) const;
  /// Hides the open panels, for full screen, or shows them again.
  void set_all_hidden(bool is_hidden);

 signals:
  /// A panel has come into view or left it.
  void changed();

 protected:
  bool eventFilter(QObject* watched, QEvent* event) override;

 private:
  struct Entry {
    QAction* toggle = nullptr;
    QDockWidget* dock = nullptr;
    int width_before = 0;  ///< of the tabs that this panel joined, or 0 if it opened alone
  };

  /// Another open panel on the same side, if there is one.
  QDockWidget* neighbour_of(QDockWidget* dock) const;
  void tab_with_neighbours(QDockWidget* dock);
  void leave_room_for_picture();

  QMainWindow* window_;
  std::vector<Entry> docks_;
  QList<QDockWidget*> in_front_;  // when the panels were hidden
};

/// Wraps a panel that can be taller than the window.
QWidget* with_scroll_bars(QWidget* panel);

}  // namespace blitlens::ui
