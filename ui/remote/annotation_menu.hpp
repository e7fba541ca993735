#pragma once

#include <QMenu>

#include "ui/controls/actions.hpp"

namespace blitlens::ui {

class Screen;

/// The submenu that shows or hides each kind of a program's annotations.
class AnnotationMenu : public QMenu {
 public:
  AnnotationMenu(const Actions& actions, Screen& screen, QWidget* parent);
};

}  // namespace blitlens::ui
