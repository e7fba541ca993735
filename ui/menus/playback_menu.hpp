#pragma once

#include "ui/controls/actions.hpp"
#include "ui/controls/choice_menu.hpp"
#include "ui/session/player_link.hpp"

namespace blitlens::ui {

/// The Playback menu. It connects the transport, speed, loop and cache actions to the player.
class PlaybackMenu : public QMenu {
  Q_OBJECT

 public:
  PlaybackMenu(const Actions& actions, PlayerLink& link, CacheSize cache_bytes, QWidget* parent);

  QMenu& speeds() const { return *speeds_; }
  CacheSize cache_bytes() const { return cache_->value(); }

 private:
  void add_speeds();
  void add_cache_sizes(CacheSize chosen);
  void connect_actions();
  void update_from(const PlaybackStatus& status);

  const Actions* actions_;
  PlayerLink* link_;
  ChoiceMenu<double>* speeds_ = nullptr;
  ChoiceMenu<CacheSize>* cache_ = nullptr;
  bool shows_pause_icon_ = false;
};

}  // namespace blitlens::ui
