#pragma once

class QWidget;

// The Help dialogs. Each function returns at once, and playback continues behind the dialog.
namespace blitlens::ui {

class CapabilityProbe;
struct Actions;

void show_keys(QWidget* parent, const Actions& actions);
/// Shows the report of `blitlens doctor`, with a button to copy it.
void show_diagnostics(QWidget* parent, const CapabilityProbe& capability_probe);
void show_about(QWidget* parent);

}  // namespace blitlens::ui
