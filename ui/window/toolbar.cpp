#include "ui/window/toolbar.hpp"

#include <QLabel>

namespace blitlens::ui {

Toolbar::Toolbar(const Actions& actions, QWidget& strategy_selector)
    : QToolBar("Toolbar"), toggles_{actions.playlist, actions.inspector, actions.overlay,
                                    actions.timings,  actions.filters,   actions.full_screen} {
  auto* spacer = new QWidget;
  spacer->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Preferred);
  setObjectName("toolbar");
  setMovable(false);
  setIconSize({18, 18});
  setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
  addAction(actions.open);
  addSeparator();
  addWidget(new QLabel(" Strategy  "));
  addWidget(&strategy_selector);
  addAction(actions.race);
  addSeparator();
  addActions({actions.display_panel, actions.select});
  addWidget(spacer);
  addActions(toggles_);
}

void Toolbar::resizeEvent(QResizeEvent* event) {
  if (toggles_.front()->priority() == QAction::NormalPriority) {
    full_width_ = sizeHint().width();
  }
  for (QAction* action : toggles_) {
    action->setPriority(width() < full_width_ ? QAction::LowPriority : QAction::NormalPriority);
  }
  QToolBar::resizeEvent(event);
}

}  // namespace blitlens::ui
