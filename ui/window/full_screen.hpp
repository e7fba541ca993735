#pragma once

#include <QPoint>
#include <QTimer>

class QAction;
class QFrame;
class QLabel;
class QMainWindow;
class QStatusBar;
class QToolBar;

namespace blitlens::ui {

class Docks;
class TagLabel;

/// Full screen gives the picture the whole screen. While the mouse moves, the timeline and the
/// status bar float over the picture. When it rests, they and the pointer are hidden.
class FullScreen : public QObject {
  Q_OBJECT

 public:
  /// `window` must already have its central widget and its status bar.
  FullScreen(QMainWindow& window, QAction* toggle, QToolBar& toolbar, QToolBar& timeline,
             Docks& docks);
  ~FullScreen() override;

  /// Shows the controls for a while, as moving the mouse does. Does nothing outside full screen.
  void show_controls();
  /// Shows a line over the picture for a moment, if it is in full screen with the controls hidden.
  void announce(const QString& text);

 protected:
  bool eventFilter(QObject* watched, QEvent* event) override;

 private:
  void follow_window_state();
  void place_controls();
  void hide_controls_if_unused();
  void set_pointer_hidden(bool is_hidden);

  QMainWindow* window_;
  QAction* toggle_;
  QToolBar* toolbar_;
  QToolBar* timeline_;
  QStatusBar* status_bar_;
  Docks* docks_;
  QFrame* controls_;
  QLabel* title_;
  TagLabel* caption_;
  QTimer caption_timer_;
  QTimer rest_timer_;
  QPoint pointer_;  // in global coordinates
  bool is_on_ = false;
  bool is_pointer_hidden_ = false;
};

}  // namespace blitlens::ui
