#include "ui/menus/file_menu.hpp"

#include <algorithm>
#include <iterator>

#include <QApplication>
#include <QClipboard>

#include "core/media/io/input_kind.hpp"
#include "core/media/io/url.hpp"
#include "ui/export/save_image.hpp"
#include "ui/filters/files_in_use.hpp"
#include "ui/menus/camera_menu.hpp"
#include "ui/playlist/playlist.hpp"
#include "ui/playlist/raw_dialog.hpp"
#include "ui/playlist/transferred_inputs.hpp"
#include "ui/playlist/url_dialog.hpp"
#include "ui/screen/screen.hpp"
#include "ui/session/demo_clip.hpp"
#include "ui/session/input_names.hpp"
#include "ui/settings/recent_files.hpp"
#include "ui/settings/settings_file.hpp"
#include "ui/widget/text.hpp"

namespace blitlens::ui {
namespace {

QFileDialog* make_file_dialog(QWidget* parent, const QString& title) {
  QStringList files = RecentFiles::paths();
  files.removeIf([](const QString& name) { return is_pipe_camera_or_url(path_from_qt(name)); });
  auto* dialog = new QFileDialog(parent, title, QFileInfo(files.value(0)).path());
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  return dialog;
}

/// Names the recent folders that open as playlists. Any other recent folder is an image sequence.
constexpr auto recent_playlists_key = "recent_playlists";

/// Stores the folders that are still among the recent files.
void store_recent_playlists(QStringList folders) {
  const QStringList recent = RecentFiles::paths();
  folders.removeIf([&](const QString& folder) { return !recent.contains(folder); });
  if (folders != stored_setting(recent_playlists_key).toStringList()) {
    store_setting(recent_playlists_key, folders);
  }
}

/// The recent list stores only paths, so it omits pipes, and files that a path alone would not
/// reopen. The path of a URL has no secrets.
void remember_as_recent(const Input& input) {
  std::error_code absent;
  const bool is_folder = is_directory(input.path, absent);
  const bool is_pipe = input.path == "-" || is_fifo(input.path, absent);
  if (is_pipe || is_demo_clip(input.path) || (input.is_sequence && !is_folder) ||
      (input.raw && (is_pipe_camera_or_url(input.path) || !is_headerless(input.path)))) {
    return;
  }
  const QString name = absolute_name(input.path);
  RecentFiles::remember(name);
  QStringList playlists = stored_setting(recent_playlists_key).toStringList();
  playlists.removeAll(name);
  if (is_folder && !input.is_sequence) {
    playlists.append(name);
  }
  store_recent_playlists(playlists);
}

Input recent_input(const QString& name) {
  Input input(path_from_qt(name));
  input.is_sequence = QFileInfo(name).isDir() &&
                      !stored_setting(recent_playlists_key).toStringList().contains(name);
  return input;
}

}  // namespace

FileMenu::FileMenu(const Actions& actions, Playlist& playlist, Screen& video, FilesInUse& in_use,
                   QWidget* parent)
    : QMenu("&File", parent), playlist_(&playlist), video_(&video), in_use_(&in_use) {
  auto* recent = new RecentFiles(this);
  auto* cameras = new CameraMenu(this);
  addActions({actions.open, actions.open_playlist, actions.open_url});
  addMenu(cameras);
  addAction(actions.paste);
  addMenu(recent);
  addActions({actions.open_sequence, actions.open_folder, actions.open_raw, actions.open_demo});
  addSeparator();
  addActions({actions.compare_with, actions.swap_videos, actions.stop_comparing});
  addSeparator();
  addActions({actions.previous_file, actions.next_file, actions.reload});
  addSeparator();
  addActions({actions.save_frame, actions.copy_frame, actions.export_video});
  addSeparator();
  addAction(actions.quit);

  const auto open_all = std::bind_front(&Playlist::open_all, playlist_);
  const auto open_sequence = [this](const Paths& paths) {
    Input input(paths.front());
    input.is_sequence = true;
    playlist_->open({input});
  };
  ask_on(actions.open, "Open Videos", QFileDialog::ExistingFiles, open_all);
  ask_on(actions.open_playlist, "Open Folder", QFileDialog::Directory, open_all);
  ask_on(actions.open_sequence, "Open Any Image of a Sequence", QFileDialog::ExistingFile,
         open_sequence);
  ask_on(actions.open_folder, "Open Folder of Images", QFileDialog::Directory, open_sequence);
  ask_on(actions.open_raw, "Open Raw Frames", QFileDialog::ExistingFile,
         [this](const Paths& paths) {
           auto* dialog = new RawDialog(paths.front(), parentWidget());
           connect(dialog, &QDialog::accepted, this,
                   [this, dialog] { playlist_->open({dialog->input()}); });
           dialog->open();
         });
  ask_on(actions.compare_with, "Compare With", QFileDialog::ExistingFile,
         [this](const Paths& paths) { emit second_video_chosen(paths.front()); });
  connect(actions.open_url, &QAction::triggered, this, [this] { ask_for_url({}); });
  connect(actions.paste, &QAction::triggered, this, &FileMenu::paste);
  connect(cameras, &CameraMenu::chosen, this,
          [this](const std::filesystem::path& device) { playlist_->open({device}); });
  connect(recent, &RecentFiles::chosen, this, &FileMenu::open_recent);
  connect(recent, &QMenu::triggered, this, [] {  // the list may have been cleared
    store_recent_playlists(stored_setting(recent_playlists_key).toStringList());
  });
  connect(actions.open_demo, &QAction::triggered, this, [this] { playlist_->open({demo_clip()}); });
  connect(actions.save_frame, &QAction::triggered, this, &FileMenu::save_frame);
  connect(actions.copy_frame, &QAction::triggered, this, &FileMenu::copy_frame);
  connect(&playlist, &Playlist::opened, this, remember_as_recent);
}

void FileMenu::ask_on(QAction* action, const QString& title, QFileDialog::FileMode mode,
                      const std::function<void(const Paths&)>& then) {
  connect(action, &QAction::triggered, this, [this, title, mode, then] {
    QFileDialog* dialog = make_file_dialog(parentWidget(), title);
    dialog->setFileMode(mode);
    connect(dialog, &QFileDialog::filesSelected, this, [then](const QStringList& names) {
      Paths paths;
      std::ranges::transform(names, std::back_inserter(paths), path_from_qt);
      if (!paths.empty()) {
        then(paths);
      }
    });
    dialog->open();
  });
}

void FileMenu::ask_for_url(const QString& proposed) {
  auto* dialog = new UrlDialog(proposed, parentWidget());
  connect(dialog, &QDialog::accepted, this,
          [this, dialog] { playlist_->open({path_from_qt(dialog->url())}); });
  dialog->open();
}

void FileMenu::open_recent(const QString& name) {
  if (is_url(path_from_qt(name)) && lacks_its_secrets(name.toStdString())) {
    ask_for_url(name);
  } else {
    playlist_->open({recent_input(name)});
  }
}

void FileMenu::paste() {
  const QMimeData* copied = QApplication::clipboard()->mimeData();
  const Paths inputs = copied != nullptr ? inputs_in(*copied) : Paths();
  if (inputs.empty()) {
    emit refused("The clipboard holds no URL or file.");
  }
  playlist_->open_all(inputs);
}

void FileMenu::save_frame() {
  // Grab now, since playback continues behind the dialog.
  const auto frame = std::make_shared<QImage>(video_->grab_frame());
  const FrameMetadata grabbed = video_->shown().value_or(FrameMetadata{});
  QFileDialog* dialog = make_file_dialog(parentWidget(), {});
  dialog->setAcceptMode(QFileDialog::AcceptSave);
  dialog->setNameFilter("Images (*.png *.jpg *.jpeg)");
  dialog->setDefaultSuffix("png");
  const auto name_after = [this, dialog](FrameNumber number) {
    const bool is_of_b = in_use_->second_video && video_->shows_reference_alone();
    const Input& video = is_of_b ? *in_use_->second_video : in_use_->video;
    dialog->setWindowTitle(QString("Save Frame %1").arg(number));
    dialog->selectFile(stem_of(video.path) + '-' + QString::number(number) + ".png");
  };
  name_after(video_->grabbed_number());
  // A value that was typed just before may not have reached the picture yet.
  connect(video_, &Screen::view_changed, dialog,
          [this, frame, name_after, last = grabbed]() mutable {
            if (const auto& now = video_->shown(); now && now->generation != last.generation) {
              *frame = video_->grab_frame();
              if (now->presentation.number != last.presentation.number) {
                name_after(video_->grabbed_number());
              }
              last = *now;
            }
          });
  connect(dialog, &QFileDialog::fileSelected, this, [this, frame](const QString& name) {
    savers_.start([this, image = *frame, name, inputs = in_use_->all()] {
      try {
        const std::string warning = save_image(image, path_from_qt(name), inputs);
        emit done("Saved " + name + (warning.empty() ? "" : ": " + to_qt(warning)));
      } catch (const Error& error) {
        emit failed(error.what());
      }
    });
  });
  dialog->open();
}

void FileMenu::copy_frame() {
  QApplication::clipboard()->setImage(video_->grab_frame());
  QString side;
  if (in_use_->second_video) {
    side = video_->shows_reference_alone() ? " of B" : " of A";
  }
  emit done(QString("Copied frame %1%2").arg(video_->grabbed_number()).arg(side));
}

}  // namespace blitlens::ui
