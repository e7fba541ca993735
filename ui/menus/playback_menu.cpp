#include "ui/menus/playback_menu.hpp"

#include <set>

#include "ui/settings/preferences.hpp"
#include "ui/widget/text.hpp"
#include "ui/widget/theme.hpp"

namespace blitlens::ui {
namespace {

QList<QAction*> actions_of_jumps(const Actions& actions) {
  return {actions.back_second,         actions.forward_second,    actions.back_ten_seconds,
          actions.forward_ten_seconds, actions.previous_keyframe, actions.next_keyframe};
}

}  // namespace

PlaybackMenu::PlaybackMenu(const Actions& actions, PlayerLink& link, CacheSize cache_bytes,
                           QWidget* parent)
    : QMenu("&Playback", parent), actions_(&actions), link_(&link) {
  addActions({actions.play, actions.backward});
  add_speeds();
  addSeparator();
  addActions({actions.previous, actions.next, actions.first, actions.last, actions.go_to});
  addMenu("&Jump")->addActions(actions_of_jumps(actions));
  addSeparator();
  addActions({actions.loop_from, actions.loop_to, actions.loop_all});
  addSeparator();
  add_cache_sizes(cache_bytes);
  addAction(actions.software_decoding);

  connect_actions();
  link.post(&Playback::limit_cache, cache_bytes);
}

void PlaybackMenu::add_speeds() {
  speeds_ = new ChoiceMenu<double>("Sp&eed", *this,
                                   [this] { link_->post(&Playback::set_speed, speeds_->value()); });
  for (const double speed :
       {Pace::slowest, 0.25, 0.5, 1.0, 1.5, 2.0, 4.0, Pace::fastest, Pace::unpaced}) {
    QAction* action = speeds_->add(speed_text(speed), speed);
    if (speed == 1) {
      action->setChecked(true);
      connect(actions_->normal_speed, &QAction::triggered, action, &QAction::trigger);
    }
  }
  speeds_->addSeparator();
  speeds_->addActions({actions_->slower, actions_->faster, actions_->normal_speed});
  connect(actions_->slower, &QAction::triggered, this, [this] { speeds_->step(-1); });
  connect(actions_->faster, &QAction::triggered, this, [this] { speeds_->step(1); });
}

void PlaybackMenu::add_cache_sizes(CacheSize chosen) {
  cache_ = new ChoiceMenu<CacheSize>(
      "&Cache", *this, [this] { link_->post(&Playback::limit_cache, cache_bytes()); });
  cache_->add("Automatic", std::nullopt);
  std::set<std::size_t> sizes{0, chosen.value_or(0)};
  for (std::size_t bytes = 128 * mebibyte; bytes <= 16 * default_cache_bytes; bytes *= 2) {
    sizes.insert(bytes);
  }
  for (const std::size_t bytes : sizes) {
    cache_->add(bytes > 0 ? memory_size_text(bytes) : "Off", bytes);
  }
  cache_->set_value(chosen);
}

void PlaybackMenu::connect_actions() {
  const auto on = [this](QAction* action, auto method, auto... arguments) {
    connect(action, &QAction::triggered, this, [=, this] { link_->post(method, arguments...); });
  };
  on(actions_->play, &Playback::toggle_playing);
  on(actions_->previous, &Playback::step, -1);
  on(actions_->next, &Playback::step, 1);
  on(actions_->first, &Playback::seek, 0);
  // Pause first, or playback would loop straight past the last frame.
  on(actions_->last, &Playback::set_playing, false);
  on(actions_->last, &Playback::seek, beyond_any_end);
  on(actions_->backward, &Playback::reverse_direction);
  on(actions_->backward, &Playback::set_playing, true);
  on(actions_->loop_from, &Playback::loop_from_here);
  on(actions_->loop_to, &Playback::loop_to_here);
  on(actions_->loop_all, &Playback::set_loop, std::nullopt);
  connect(link_, &PlayerLink::changed, this, &PlaybackMenu::update_from);
}

void PlaybackMenu::update_from(const PlaybackStatus& status) {
  for (QAction* action :
       actions_->transport() + actions_of_jumps(*actions_) +
           QList{actions_->go_to, actions_->backward, actions_->loop_from, actions_->loop_to}) {
    action->setEnabled(status.frame.has_value());
  }
  actions_->backward->setChecked(status.pace.is_backward);
  if (shows_pause_icon_ != status.is_playing) {
    shows_pause_icon_ = status.is_playing;
    actions_->play->setIcon(theme::icon(status.is_playing ? "pause" : "play"));
    actions_->play->setText(status.is_playing ? "&Pause" : "&Play");
  }
}

}  // namespace blitlens::ui
