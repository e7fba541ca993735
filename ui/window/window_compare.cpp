// The members of MainWindow that connect its parts to the comparison of two videos.
#include "ui/controls/banner.hpp"
#include "ui/menus/file_menu.hpp"
#include "ui/menus/video_menu.hpp"
#include "ui/menus/view_menu.hpp"
#include "ui/timeline/timeline.hpp"
#include "ui/window/main_window.hpp"
#include "ui/window/status_bar.hpp"

namespace blitlens::ui {

void MainWindow::connect_comparison() {
  compare_panel_ =
      std::make_unique<ComparePanel>(actions_, comparer_, *timeline_, view_menu_->comparisons(),
                                     view_menu_->filtered_sides_menu());
  timeline_->add_panel(compare_panel_.get());

  connect(file_menu_, &FileMenu::second_video_chosen, this,
          [this](const std::filesystem::path& path) {
            banner_->clear();
            comparer_.compare_with(path);
          });
  connect(&comparer_, &Comparer::message, status_bar_, &StatusBar::show_message);
  connect(&comparer_, &Comparer::swapped, view_menu_, &ViewMenu::swap_filtered_sides);
  const auto pass_colour = [this] { comparer_.set_colour(video_menu_->colour()); };
  connect(video_menu_, &VideoMenu::settings_changed, this, pass_colour);
  pass_colour();
}

void MainWindow::follow_pair(const PlaybackStatus& status) {
  view_menu_->set_paired(comparer_.is_comparing());
  compare_panel_->update_from(status);
  const std::optional<Input> before = files_in_use_.second_video;
  files_in_use_.second_video =
      status.second ? std::optional(status.second->video.input) : std::nullopt;
  if (files_in_use_.second_video != before) {
    show_title();
  }
}

}  // namespace blitlens::ui
