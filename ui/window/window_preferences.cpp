// The members of MainWindow that copy the preferences to its parts, and back.
#include <QAction>

#include "ui/inspector/inspector.hpp"
#include "ui/menus/playback_menu.hpp"
#include "ui/menus/strategy_selector.hpp"
#include "ui/menus/view_menu.hpp"
#include "ui/screen/screen.hpp"
#include "ui/sound/sound_menu.hpp"
#include "ui/timeline/timeline.hpp"
#include "ui/window/main_window.hpp"
#include "ui/window/window_size.hpp"

namespace blitlens::ui {

void MainWindow::apply_preferences(const Preferences& initial) {
  actions_.overlay->setChecked(initial.shows_overlay);
  actions_.full_overlay->setChecked(initial.shows_details);
  actions_.filters->setChecked(initial.shows_filters && !initial.chain.empty());
  actions_.inspector->setChecked(initial.shows_inspector);
  shows_playlist_ = initial.shows_playlist;
  actions_.timings->setChecked(initial.shows_timings);
  actions_.software_decoding->setChecked(initial.decoder == DecoderChoice::software);
  actions_.overlap->setChecked(initial.overlap);
  screen_->set_overlay_visible(initial.shows_overlay);
  screen_->show_details(initial.shows_details);
  screen_->set_view_settings(initial.view_settings);
  screen_->set_range_fit(initial.range_fit);
  screen_->set_scale_visible(initial.shows_scale);

  restore_window_size(*this, initial.geometry);
  docks_.restore(initial.layout);
  timeline_->show();  // the layout may have been stored while a still image was open
}

void MainWindow::collect_preferences(Preferences& now) const {
  now.strategy = selector_->asked_for();
  now.overlap = actions_.overlap->isChecked();
  now.decoder =
      actions_.software_decoding->isChecked() ? DecoderChoice::software : DecoderChoice::automatic;
  now.cache_bytes = playback_menu_->cache_bytes();
  now.volume = sound_menu_->volume();
  now.is_muted = actions_.mute->isChecked();
  now.shows_overlay = actions_.overlay->isChecked();
  now.shows_scale = screen_->is_scale_visible();
  now.shows_details = actions_.full_overlay->isChecked();
  now.shows_playlist = shows_playlist_;
  now.shows_timings = actions_.timings->isChecked();
  now.shows_inspector = actions_.inspector->isChecked();
  now.analyses = inspector_->analyses();
  if (is_for_a_sender_) {
    return;
  }
  now.chain = chain_.steps();
  now.view_settings = screen_->view_settings();
  now.view_settings.comparison = view_menu_->comparison_for_one_video();
  if (!now.chain.empty()) {  // an empty panel starts closed in any case
    now.shows_filters = actions_.filters->isChecked();
  }
  if (!isFullScreen()) {  // the next run should not start in full screen
    now.geometry = saveGeometry();
    now.layout = saveState();
  }
}

}  // namespace blitlens::ui
