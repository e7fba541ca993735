#include "ui/sound/sound_menu.hpp"

#include <algorithm>

#include <QHBoxLayout>
#include <QSlider>
#include <QToolButton>

#include "ui/controls/plain_text.hpp"
#include "ui/sound/sdl_device.hpp"
#include "ui/widget/text.hpp"
#include "ui/widget/theme.hpp"

namespace blitlens::ui {

SoundMenu::SoundMenu(const Actions& actions, PlayerLink& link, const Preferences& initial,
                     QWidget* parent)
    : QMenu("S&ound", parent),
      actions_(&actions),
      link_(&link),
      plays_sound_(initial.plays_sound),
      control_(new QWidget(parent)),
      slider_(new QSlider(Qt::Horizontal)) {
  addActions({actions.mute, actions.volume_up, actions.volume_down});
  addSeparator();
  tracks_ = new ChoiceMenu<int>("&Track", *this, [this] {
    link_->post(&Playback::choose_sound_track, tracks_->value());
    const auto track =
        std::ranges::find(listed_->audio_streams, tracks_->value(), &AudioStreamInfo::index);
    emit changed("Audio stream " + to_qt(describe(*track)).simplified());
  });
  tracks_->setEnabled(false);
  addAction(actions.next_track);
  actions.next_track->setEnabled(false);
  actions.mute->setChecked(initial.is_muted);
  for (QAction* action : {actions.mute, actions.volume_up, actions.volume_down}) {
    action->setEnabled(plays_sound_);
  }

  build_control(initial.volume);
  connect_actions();
  send_volume();
  if (plays_sound_) {
    link.post(&Playback::use_audio_device, AudioDevice::Opener(open_sdl_device));
  }
}

int SoundMenu::volume() const {
  return slider_->value();
}

void SoundMenu::build_control(int volume) {
  auto* mute = new QToolButton;
  mute->setDefaultAction(actions_->mute);
  mute->setAutoRaise(true);
  mute->setIconSize({18, 18});
  mute->setFocusPolicy(Qt::NoFocus);

  slider_->setObjectName("volume");
  slider_->setAccessibleName("Volume");
  slider_->setRange(0, 100);
  slider_->setSingleStep(5);
  slider_->setValue(volume);
  slider_->setFixedWidth(64);
  slider_->setFocusPolicy(Qt::NoFocus);

  auto* row = new QHBoxLayout(control_);
  row->setContentsMargins(0, 0, 6, 0);
  row->setSpacing(2);
  row->addWidget(mute);
  row->addWidget(slider_);
  control_->setObjectName("volume control");
  control_->setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Preferred);
  control_->setEnabled(false);
}

void SoundMenu::connect_actions() {
  const auto announce = [this] {
    send_volume();
    emit changed(volume_text());
  };
  connect(actions_->mute, &QAction::toggled, this, announce);
  connect(slider_, &QSlider::valueChanged, this, announce);
  connect(slider_, &QSlider::actionTriggered, this, [this] { actions_->mute->setChecked(false); });
  const auto step = [this, announce](QAction* action, QSlider::SliderAction direction) {
    connect(action, &QAction::triggered, this, [this, announce, direction] {
      slider_->triggerAction(direction);
      announce();  // also at either end of the range
    });
  };
  step(actions_->volume_up, QSlider::SliderSingleStepAdd);
  step(actions_->volume_down, QSlider::SliderSingleStepSub);
  connect(actions_->next_track, &QAction::triggered, this, [this] { tracks_->cycle(1); });
  connect(link_, &PlayerLink::changed, this, &SoundMenu::update_from);
}

void SoundMenu::send_volume() {
  const bool is_silent = actions_->mute->isChecked() || volume() == 0;
  link_->post(&Playback::set_volume, is_silent ? 0 : volume() / 100.0);
  actions_->mute->setIcon(theme::icon(is_silent ? "muted" : "volume"));
  update_tooltip();
}

QString SoundMenu::volume_text() const {
  return actions_->mute->isChecked() ? "Muted" : QString("Volume %1%").arg(volume());
}

void SoundMenu::update_tooltip() {
  QString text = volume_text();
  if (!plays_sound_) {
    text = "Sound is turned off by --no-audio";
  } else if (!shown_.stream) {
    text = "This video has no sound";
  } else if (!shown_.problem.empty()) {
    text = "No sound: " + to_qt(shown_.problem);
  }
  set_plain_tooltip(*control_, text);
}

void SoundMenu::update_from(const PlaybackStatus& status) {
  follow_notices(status.sound.notices);
  const bool has_new_tracks = status.sound.file && status.sound.file != listed_;
  if (has_new_tracks) {
    listed_ = status.sound.file;
    list_tracks();
  }
  if (has_new_tracks || status.sound.stream != shown_.stream ||
      status.sound.problem != shown_.problem) {
    shown_ = status.sound;
    tracks_->set_value(shown_.stream.value_or(-1));
    control_->setEnabled(plays_sound_ && shown_.stream && shown_.problem.empty());
    update_tooltip();
  }
}

void SoundMenu::follow_notices(const std::vector<std::string>& notices) {
  for (const std::string& notice : notices_) {
    if (std::ranges::count(notices, notice) == 0) {
      emit problem_cleared(to_qt(notice));
    }
  }
  for (const std::string& notice : notices) {
    if (std::ranges::count(notices_, notice) == 0) {
      emit problem_appeared(to_qt(notice));
    }
  }
  notices_ = notices;
}

void SoundMenu::list_tracks() {
  tracks_->remove_all();
  int playable = 0;
  for (const AudioStreamInfo& stream : listed_->audio_streams) {
    tracks_->add(to_qt(describe(stream)).replace("&", "&&").simplified(), stream.index)
        ->setEnabled(stream.goes_with_video);
    playable += stream.goes_with_video ? 1 : 0;
  }
  tracks_->setEnabled(plays_sound_ && playable > 0);
  actions_->next_track->setEnabled(plays_sound_ && playable > 0);
}

}  // namespace blitlens::ui
