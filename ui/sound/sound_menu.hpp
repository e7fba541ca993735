#pragma once

#include "ui/controls/actions.hpp"
#include "ui/controls/choice_menu.hpp"
#include "ui/session/player_link.hpp"
#include "ui/settings/preferences.hpp"

class QSlider;

namespace blitlens::ui {

/// The Sound menu and the transport bar's volume control. It gives the player its audio device,
/// unless the preferences turn sound off.
class SoundMenu : public QMenu {
  Q_OBJECT

 public:
  SoundMenu(const Actions& actions, PlayerLink& link, const Preferences& initial, QWidget* parent);

  /// A mute button and a slider, for the caller to place.
  QWidget* control() const { return control_; }
  int volume() const;  ///< in per cent

 signals:
  /// The user has changed the volume, the muting or the track. `message` gives the new state.
  void changed(const QString& message);
  void problem_appeared(const QString& notice);
  void problem_cleared(const QString& notice);

 private:
  void build_control(int volume);
  void connect_actions();
  void send_volume();
  QString volume_text() const;
  void update_tooltip();
  void update_from(const PlaybackStatus& status);
  void follow_notices(const std::vector<std::string>& notices);
  void list_tracks();

  const Actions* actions_;
  PlayerLink* link_;
  bool plays_sound_;
  QWidget* control_;
  QSlider* slider_;
  ChoiceMenu<int>* tracks_ = nullptr;
  std::shared_ptr<const MediaInfo> listed_;  // the source whose tracks the menu lists
  SoundStatus shown_;
  std::vector<std::string> notices_;
};

}  // namespace blitlens::ui
