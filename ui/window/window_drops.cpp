// The members of MainWindow that take what is dropped on it.
#include <algorithm>

#include <QDropEvent>
#include <QMimeData>

#include "core/media/io/url.hpp"
#include "ui/filters/filter_menu.hpp"
#include "ui/playlist/transferred_inputs.hpp"
#include "ui/window/main_window.hpp"
#include "ui/window/status_bar.hpp"

namespace blitlens::ui {
namespace {

bool are_two_files(const std::vector<std::filesystem::path>& paths) {
  return paths.size() == 2 && std::ranges::all_of(paths, [](const std::filesystem::path& path) {
           std::error_code absent;
           return !is_url(path) && is_regular_file(path, absent);
         });
}

}  // namespace

void MainWindow::dragEnterEvent(QDragEnterEvent* event) {
  if (!inputs_in(*event->mimeData()).empty()) {
    event->setDropAction(Qt::CopyAction);  // after a move, the drag's source would delete the file
    event->accept();
  }
}

/// Two files are compared, and any other number are a playlist. With Shift, two are a playlist, and
/// one is compared with the open video.
void MainWindow::dropEvent(QDropEvent* event) {
  event->setDropAction(Qt::CopyAction);
  event->accept();
  std::vector<std::filesystem::path> media;
  for (const std::filesystem::path& path : inputs_in(*event->mimeData())) {
    if (is_url(path) || !filter_menu_->open_if_filter_file(path)) {
      media.push_back(path);
    }
  }
  const bool has_shift = event->modifiers().testFlag(Qt::ShiftModifier);
  if (has_shift && media.size() == 1 && link_.player().status().frame) {
    comparer_.compare_with(media[0]);
  } else if (!has_shift && are_two_files(media)) {
    comparer_.open_pair(media[0], media[1]);
    status_bar_->show_message("Comparing. Drop them with Shift held for a playlist.");
  } else {
    playlist_.open_all(media);
  }
}

}  // namespace blitlens::ui
