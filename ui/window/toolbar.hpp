#pragma once

#include <QToolBar>

#include "ui/controls/actions.hpp"

namespace blitlens::ui {

/// The bar above the picture. In a narrow window, the panels' buttons show only their icons.
class Toolbar : public QToolBar {
  Q_OBJECT

 public:
  Toolbar(const Actions& actions, QWidget& strategy_selector);

 protected:
  void resizeEvent(QResizeEvent* event) override;

 private:
  QList<QAction*> toggles_;
  int full_width_ = 0;
};

}  // namespace blitlens::ui
