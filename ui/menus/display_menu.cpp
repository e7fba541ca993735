#include "ui/menus/display_menu.hpp"

#include <algorithm>

#include "ui/menus/display_panel.hpp"
#include "ui/screen/screen.hpp"
#include "ui/widget/text.hpp"

namespace blitlens::ui {

DisplayMenu::DisplayMenu(const Actions& actions, Screen& screen, QWidget* parent)
    : QMenu("Displa&y", parent), screen_(&screen) {
  addActions(
      {actions.automatic_range, actions.fit_range, actions.full_range, actions.display_panel});
  addSeparator();
  addActions({actions.brighter, actions.darker});
  addSeparator();
  colormaps_ = new ChoiceMenu<Colormap>("Colour &Map", *this,
                                        [this] { screen_->set_colormap(colormaps_->value()); });
  for (const Colormap colormap : all_colormaps) {
    colormaps_->add(heading_text(name(colormap)), colormap);
  }
  colormaps_->addSeparator();
  colormaps_->addActions({actions.next_colormap, actions.previous_colormap});
  addAction(actions.scale);
  addSeparator();
  addAction(actions.reset_display);
  actions.display_panel->setIconText("Display");

  const auto on = [this](QAction* action, const auto& handler) {
    connect(action, &QAction::triggered, this, handler);
  };
  on(actions.automatic_range, [this](bool is_on) {
    if (is_on) {
      screen_->set_range_fit(RangeFit::if_needed);
    } else {
      screen_->set_display_range(std::nullopt);
    }
  });
  on(actions.fit_range, [this] { screen_->set_range_fit(RangeFit::always); });
  on(actions.full_range, [this] { screen_->set_display_range(std::nullopt); });
  on(actions.display_panel, [this] { (new DisplayPanel(*screen_))->show(); });
  on(actions.brighter, [this] { change_exposure(exposure_step); });
  on(actions.darker, [this] { change_exposure(-exposure_step); });
  on(actions.next_colormap, [this] { colormaps_->cycle(1); });
  on(actions.previous_colormap, [this] { colormaps_->cycle(-1); });
  on(actions.scale, [this](bool is_on) { screen_->set_scale_visible(is_on); });
  on(actions.reset_display, [this] { screen_->reset_display(); });

  const auto follow_screen = [this, automatic = actions.automatic_range, scale = actions.scale] {
    automatic->setChecked(screen_->range_fit() == RangeFit::if_needed);
    scale->setChecked(screen_->is_scale_visible());
    colormaps_->set_value(screen_->display().colormap);
  };
  connect(&screen, &Screen::view_changed, this, follow_screen);
  follow_screen();
}

void DisplayMenu::change_exposure(double stops) {
  constexpr double most = DisplaySettings::most_exposure;
  screen_->set_exposure(std::clamp(screen_->display().exposure + stops, -most, most));
}

}  // namespace blitlens::ui
