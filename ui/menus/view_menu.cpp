#include "ui/menus/view_menu.hpp"

#include <set>

#include "ui/screen/screen.hpp"
#include "ui/widget/text.hpp"

namespace blitlens::ui {

ViewMenu::ViewMenu(const Actions& actions, Screen& screen, QWidget* parent)
    : QMenu("&View", parent), screen_(&screen), values_(actions.values) {
  addActions({actions.zoom_in, actions.zoom_out, actions.actual_size, actions.fit, values_});
  addSeparator();
  add_channels(actions);
  add_comparisons(actions);
  addSeparator();
  addActions({actions.overlay, actions.full_overlay});
  addSeparator();
  addActions({actions.playlist, actions.inspector, actions.timings, actions.filters});
  addSeparator();
  addAction(actions.full_screen);

  values_->setChecked(screen.view_settings().shows_values);
  connect(values_, &QAction::toggled, this, &ViewMenu::apply);
  connect(actions.zoom_in, &QAction::triggered, &screen,
          [this] { screen_->zoom_by_power_of_two(1); });
  connect(actions.zoom_out, &QAction::triggered, &screen,
          [this] { screen_->zoom_by_power_of_two(-1); });
  connect(actions.actual_size, &QAction::triggered, &screen, &Screen::zoom_to_actual_size);
  connect(actions.fit, &QAction::triggered, &screen, &Screen::zoom_to_fit);
}

void ViewMenu::enable_yuv_channels(bool offered) {
  for (QAction* action : yuv_) {
    action->setEnabled(offered);
  }
  if (!offered && isolated()) {
    channels_->set_value({Channel::all, std::nullopt});
    apply();
  }
}

void ViewMenu::add_channels(const Actions& actions) {
  channels_ = new ChoiceMenu<std::pair<Channel, std::optional<Yuv>>>("&Channel", *this,
                                                                     [this] { apply(); });
  using enum Channel;
  for (const Channel channel : {all, red, green, blue, alpha}) {
    channels_->add(to_qt(name(channel)), {channel, std::nullopt});
  }
  channels_->addSeparator();
  for (const Yuv component : {Yuv::y, Yuv::u, Yuv::v}) {
    yuv_.append(channels_->add(to_qt(name(component)), {red, component}));
  }
  channels_->addSeparator();
  channels_->addActions({actions.next_channel, actions.previous_channel});
  connect(actions.next_channel, &QAction::triggered, this, [this] { channels_->cycle(1); });
  connect(actions.previous_channel, &QAction::triggered, this, [this] { channels_->cycle(-1); });
}

void ViewMenu::add_comparisons(const Actions& actions) {
  comparisons_ = new ChoiceMenu<Comparison>("Co&mpare", *this, [this] { apply(); });
  comparisons_->add("&Off", Comparison::off);
  comparisons_->add("&Wipe", Comparison::wipe);
  comparisons_->add("&Side by Side", Comparison::side_by_side);
  comparisons_->add("&Difference", Comparison::difference);
  comparisons_->set_value(screen_->view_settings().comparison);
  comparisons_->addSeparator();
  comparisons_->addAction(actions.next_comparison);
  connect(actions.next_comparison, &QAction::triggered, this, [this] { comparisons_->cycle(1); });

  gains_ = new ChoiceMenu<int>("Difference &Gain", *this, [this] { apply(); });
  for (const int gain : std::set{1, 2, 4, 8, 16, 64, 255, screen_->view_settings().gain}) {
    gains_->add(QString("×%1").arg(gain), gain);
  }
  gains_->set_value(screen_->view_settings().gain);
}

void ViewMenu::apply() {
  ViewSettings view_settings = screen_->view_settings();
  view_settings.channel = channels_->value().first;
  view_settings.shows_values = values_->isChecked();
  view_settings.comparison = comparisons_->value();
  view_settings.gain = gains_->value();
  screen_->set_view_settings(view_settings);
  emit changed();
}

}  // namespace blitlens::ui
