#pragma once

class QWidget;

namespace blitlens::ui {

struct Actions;

/// A page that lists the keys and what the mouse does, under headings. It scrolls on a small
/// screen.
QWidget* new_key_list(const Actions& actions);

}  // namespace blitlens::ui
