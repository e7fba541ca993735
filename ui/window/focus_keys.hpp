#pragma once

#include <QObject>

class QAction;
class QWidget;

namespace blitlens::ui {

/// Shares the keys between a window's shortcuts and the control that has the focus.
/// - Space plays or pauses, even in a number box.
/// - A box keeps only the usual keys for editing, and applies its text before a shortcut, a menu or
///   a button acts.
/// - Up and Down stay with a slider, a spin box or a list.
/// - A shortcut of the panel around the control wins over the window's. Qt would fire neither.
class FocusKeys : public QObject {
  Q_OBJECT

 public:
  /// After Space in a number box, the focus goes to `picture`.
  FocusKeys(QWidget& window, QWidget& picture, QAction* play);

 protected:
  bool eventFilter(QObject* watched, QEvent* event) override;

 private:
  void follow_focus(QWidget* before, QWidget* now);

  QWidget* window_;
  QWidget* picture_;
  QAction* play_;
  QObject* typing_guard_;  // filters the application's events while a box has the focus
};

}  // namespace blitlens::ui
