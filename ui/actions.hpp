#pragma once

#include <QList>

class QAction;
class QWidget;

namespace blitlens::ui {

/// The viewer's commands, with their names, icons and keys. What they do is the window's business.
struct Actions {
  /// They belong to `window`, so their keys work even while its menus are hidden.
  explicit Actions(QWidget& window);

  QList<QAction*> transport() const { return {first, previous, play, next, last}; }

  QAction* play;
  QAction* previous;
  QAction* next;
  QAction* first;
  QAction* last;
  QAction* overlay;
  QAction* details;
  QAction* filters;
  QAction* full_screen;
  QAction* dismiss;
  QAction* open;
  QAction* open_demo;
  QAction* quit;
  QAction* software_decoding;
  QAction* overlap;
  QAction* race;
  QAction* keys;
  QAction* diagnostics;
  QAction* about;
};

}  // namespace blitlens::ui
