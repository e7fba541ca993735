#pragma once

#include <filesystem>
#include <functional>
#include <vector>

#include <QFileDialog>
#include <QMenu>
#include <QThreadPool>

#include "ui/controls/actions.hpp"

namespace blitlens::ui {

class Playlist;
class Screen;
struct FilesInUse;

/// The File menu, and the dialogs behind it.
class FileMenu : public QMenu {
  Q_OBJECT

 public:
  FileMenu(const Actions& actions, Playlist& playlist, Screen& video, FilesInUse& in_use,
           QWidget* parent);

 signals:
  /// The user has chosen a video to compare the open one with.
  void second_video_chosen(const std::filesystem::path& path);
  void done(const QString& message);
  void failed(const QString& reason);
  /// Says why an action has done nothing.
  void refused(const QString& reason);

 private:
  using Paths = std::vector<std::filesystem::path>;

  /// Makes `action` open a file dialog. `then` gets the one or more paths that the user chose.
  void ask_on(QAction* action, const QString& title, QFileDialog::FileMode mode,
              const std::function<void(const Paths&)>& then);
  void ask_for_url(const QString& proposed);
  void open_recent(const QString& name);
  void paste();
  void save_frame();
  void copy_frame();

  Playlist* playlist_;
  Screen* video_;
  FilesInUse* in_use_;
  QThreadPool savers_;  // writes images; its destructor waits for unfinished saves
};

}  // namespace blitlens::ui
