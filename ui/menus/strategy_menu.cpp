#include "ui/menus/strategy_menu.hpp"

#include "ui/menus/strategy_selector.hpp"

namespace blitlens::ui {

StrategyMenu::StrategyMenu(const Actions& actions, StrategySelector& selector, QWidget* parent)
    : QMenu("&Strategy", parent), unavailable_(addMenu("")) {
  setToolTipsVisible(true);
  unavailable_->setObjectName("unavailable strategies");
  unavailable_->setToolTipsVisible(true);
  addSeparator();
  addActions({actions.next_strategy, actions.previous_strategy});
  addSeparator();
  addActions({actions.overlap, actions.race});

  connect(actions.next_strategy, &QAction::triggered, &selector,
          [&selector] { selector.cycle(1); });
  connect(actions.previous_strategy, &QAction::triggered, &selector,
          [&selector] { selector.cycle(-1); });
  connect(&selector, &StrategySelector::availability_changed, this,
          [this, &selector] { sort(selector.choices()); });
  sort(selector.choices());
}

void StrategyMenu::sort(const QList<QAction*>& choices) {
  for (QAction* choice : choices) {
    removeAction(choice);
    unavailable_->removeAction(choice);
    if (choice->isEnabled()) {
      insertAction(unavailable_->menuAction(), choice);
    } else {
      unavailable_->addAction(choice);
    }
  }
  unavailable_->setTitle(QString("&Unavailable Here (%1)").arg(unavailable_->actions().size()));
  unavailable_->menuAction()->setVisible(!unavailable_->actions().isEmpty());
}

}  // namespace blitlens::ui
