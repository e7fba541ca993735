#pragma once

#include <QList>

class QAction;
class QWidget;

// Both return at once, and the video plays on behind them.
namespace blitlens::ui {

/// Lists the keys of `actions`, so it cannot fall out of step with them.
void show_keys(QWidget* parent, const QList<QAction*>& actions);
void show_about(QWidget* parent);

}  // namespace blitlens::ui
