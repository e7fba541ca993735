#include "ui/menus/view_menu.hpp"

#include <algorithm>
#include <set>
#include <vector>

#include "ui/screen/screen.hpp"
#include "ui/widget/text.hpp"

namespace blitlens::ui {

ViewMenu::ViewMenu(const Actions& actions, Screen& screen, QWidget* parent)
    : QMenu("&View", parent), screen_(&screen), values_(actions.values) {
  addActions({actions.zoom_in, actions.zoom_out, actions.actual_size, actions.fit, values_});
  addSeparator();
  add_channels(actions);
  add_comparisons(actions);
  add_two_videos(actions);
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
  comparisons_->add("SSIM &Heat Map", Comparison::ssim);
  comparisons_->add("&Flip", Comparison::flip);
  comparisons_->set_value(screen_->view_settings().comparison);
  comparisons_->addSeparator();
  comparisons_->addActions(
      {actions.next_comparison, actions.previous_comparison, actions.flip, actions.heat_map});
  connect(actions.next_comparison, &QAction::triggered, this, [this] { cycle_comparison(1); });
  connect(actions.previous_comparison, &QAction::triggered, this, [this] { cycle_comparison(-1); });
  connect(actions.flip, &QAction::triggered, this, &ViewMenu::show_other_side);
  connect(actions.heat_map, &QAction::triggered, this, &ViewMenu::toggle_heat_map);

  gains_ = new ChoiceMenu<int>("Difference &Gain", *this, [this] { apply(); });
  for (const int gain : std::set{1, 2, 4, 8, 16, 64, 255, screen_->view_settings().gain}) {
    gains_->add(QString("×%1").arg(gain), gain);
  }
  gains_->set_value(screen_->view_settings().gain);
}

void ViewMenu::add_two_videos(const Actions& actions) {
  QMenu* menu = addMenu("T&wo Videos");
  menu->addActions({actions.worst_frame, actions.next_worst_frame, actions.previous_worst_frame,
                    actions.plot_ssim});
  menu->addSeparator();
  menu->addActions({actions.lower_offset, actions.raise_offset, actions.find_offset});
  menu->addSeparator();
  sides_ = new ChoiceMenu<FilteredSides>("Apply &Filters To", *menu, [this] { emit changed(); });
  sides_->add("B&oth", FilteredSides::both);
  sides_->add("&A", FilteredSides::a);
  sides_->add("&B", FilteredSides::b);
  sides_->menuAction()->setEnabled(false);
}

void ViewMenu::set_paired(bool is_paired) {
  if (is_paired != is_paired_) {
    is_paired_ = is_paired;
    sides_->menuAction()->setEnabled(is_paired);
    sides_->set_value(FilteredSides::both);
    const Comparison other = set_aside_;
    set_aside_ = comparisons_->value();
    before_heat_map_ = is_paired ? Comparison::wipe : Comparison::off;
    compare_by(is_paired && other == Comparison::off ? Comparison::wipe : other);
  }
}

Comparison ViewMenu::comparison_for_one_video() const {
  return is_paired_ ? set_aside_ : screen_->view_settings().comparison;
}

void ViewMenu::swap_filtered_sides() {
  if (filtered_sides() != FilteredSides::both) {
    sides_->set_value(filtered_sides() == FilteredSides::a ? FilteredSides::b : FilteredSides::a);
    emit changed();
  }
}

void ViewMenu::cycle_comparison(int direction) {
  using enum Comparison;
  const std::vector modes = is_paired_ ? std::vector{wipe, side_by_side, difference, ssim, flip}
                                       : std::vector{wipe, side_by_side, difference, off};
  const auto count = std::ssize(modes);
  const auto place = std::ranges::find(modes, comparisons_->value()) - modes.begin();
  compare_by(place == count ? wipe : modes.at((place + direction + count) % count));
}

/// Flips between the two pictures. From any other view, it starts with B or the unfiltered picture.
void ViewMenu::show_other_side() {
  ViewSettings flipped = screen_->view_settings();
  flipped.shows_original = flipped.comparison != Comparison::flip || !flipped.shows_original;
  screen_->set_view_settings(flipped);
  compare_by(Comparison::flip);
}

void ViewMenu::toggle_heat_map() {
  if (comparisons_->value() == Comparison::ssim) {
    compare_by(before_heat_map_);
  } else {
    before_heat_map_ = comparisons_->value();
    compare_by(Comparison::ssim);
  }
}

void ViewMenu::compare_by(Comparison comparison) {
  comparisons_->set_value(comparison);
  apply();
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
