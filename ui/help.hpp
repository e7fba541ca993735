#pragma once

#include <QList>

class QAction;
class QWidget;

// These return at once, and the video plays on behind them.
namespace blitlens::ui {

class Survey;

/// Lists the keys of `actions`, so it cannot fall out of step with them.
void show_keys(QWidget* parent, const QList<QAction*>& actions);
/// What `blitlens doctor` prints, with a button to copy it.
void show_diagnostics(QWidget* parent, const Survey& survey);
void show_about(QWidget* parent);

}  // namespace blitlens::ui
