#pragma once

#include "blitlens/display.hpp"
#include "ui/controls/actions.hpp"
#include "ui/controls/choice_menu.hpp"

namespace blitlens::ui {

class Screen;

/// The Display menu. It applies the range, exposure and colour map to the Screen, which holds them.
class DisplayMenu : public QMenu {
  Q_OBJECT

 public:
  DisplayMenu(const Actions& actions, Screen& screen, QWidget* parent);

 private:
  void change_exposure(double stops);

  Screen* screen_;
  ChoiceMenu<Colormap>* colormaps_ = nullptr;
};

}  // namespace blitlens::ui
