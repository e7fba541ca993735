#include "ui/menus/playback_menu.hpp"

#include <set>

#include "ui/settings/preferences.hpp"
#include "ui/timeline/seeker.hpp"
#include "ui/widget/text.hpp"
#include "ui/widget/theme.hpp"

namespace blitlens::ui {

PlaybackMenu::PlaybackMenu(const Actions& actions, PlayerLink& link, CacheSize cache_bytes,
                           QWidget* parent)
    : QMenu("&Playback", parent), actions_(&actions), link_(&link) {
  addActions({actions.play, actions.backward});
  add_speeds();
  addSeparator();
  addActions({actions.previous, actions.next, actions.first, actions.last, actions.go_to});
  addMenu("&Jump")->addActions({actions.back_second, actions.forward_second,
                                actions.back_ten_seconds, actions.forward_ten_seconds,
                                actions.previous_keyframe, actions.next_keyframe});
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
  connect(actions_->last, &QAction::triggered, this, [this] { link_->player().post(go_to_end); });
  on(actions_->backward, &Playback::reverse_direction);
  on(actions_->backward, &Playback::set_playing, true);
  on(actions_->loop_from, &Playback::loop_from_here);
  on(actions_->loop_to, &Playback::loop_to_here);
  on(actions_->loop_all, &Playback::set_loop, std::nullopt);
  connect(link_, &PlayerLink::changed, this, &PlaybackMenu::update_from);
}

void PlaybackMenu::update_from(const PlaybackStatus& status) {
  const Actions& a = *actions_;
  const bool is_batch = status.source.live && status.source.live->is_batch();  // plays like a file
  const std::optional<LiveStatus> live = is_batch ? std::nullopt : status.source.live;
  const auto enable = [](const QList<QAction*>& group, bool is_enabled) {
    for (QAction* action : group) {
      action->setEnabled(is_enabled);
    }
  };
  enable(a.transport() + QList{a.go_to, a.back_second, a.forward_second, a.back_ten_seconds,
                               a.forward_ten_seconds},
         status.frame.has_value());
  enable({a.previous_keyframe, a.next_keyframe, a.backward, a.loop_from, a.loop_to},
         status.frame && !live);
  a.loop_all->setEnabled(!live);
  enable({speeds_->menuAction(), a.slower, a.faster, a.normal_speed}, !live || !live->is_real_time);
  actions_->backward->setChecked(status.pace.is_backward);
  if (shows_pause_icon_ != status.is_playing) {
    shows_pause_icon_ = status.is_playing;
    actions_->play->setIcon(theme::icon(status.is_playing ? "pause" : "play"));
    actions_->play->setText(status.is_playing ? "&Pause" : "&Play");
  }
}

}  // namespace blitlens::ui
