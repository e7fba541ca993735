#pragma once

#include <QList>

class QAction;
class QWidget;

// The Help dialogs. Each function returns at once, and playback continues behind the dialog.
namespace blitlens::ui {

class CapabilityProbe;

/// Lists the keyboard shortcuts. The list is built from `actions`, so it is always up to date.
void show_keys(QWidget* parent, const QList<QAction*>& actions);
/// Shows the report of `blitlens doctor`, with a button to copy it.
void show_diagnostics(QWidget* parent, const CapabilityProbe& capability_probe);
void show_about(QWidget* parent);

}  // namespace blitlens::ui
