#pragma once

#include <QMenu>

#include "ui/controls/actions.hpp"

namespace blitlens::ui {

class StrategySelector;

/// The Strategy menu. The strategies that cannot work here are in a submenu, with their reasons.
class StrategyMenu : public QMenu {
  Q_OBJECT

 public:
  StrategyMenu(const Actions& actions, StrategySelector& selector, QWidget* parent);

 private:
  void sort(const QList<QAction*>& choices);

  QMenu* unavailable_;
};

}  // namespace blitlens::ui
