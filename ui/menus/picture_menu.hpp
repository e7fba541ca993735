#pragma once

#include <QMenu>

#include "ui/controls/actions.hpp"

namespace blitlens::ui {

/// The context menu of the picture. It is made anew for each click, and deletes itself on closing.
class PictureMenu : public QMenu {
  Q_OBJECT

 public:
  /// `regions` are the actions that suit the selection as it is now. Each of `filters` adds a
  /// filter.
  PictureMenu(const Actions& actions, const QList<QAction*>& regions,
              const QList<QAction*>& filters, QWidget* parent);

 private:
  void add_group(const QList<QAction*>& group);
};

}  // namespace blitlens::ui
