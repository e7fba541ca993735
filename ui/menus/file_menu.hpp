#pragma once

#include <QMenu>
#include <QThreadPool>

#include "core/playback/playback.hpp"
#include "ui/controls/actions.hpp"

namespace blitlens::ui {

class Screen;
struct FilesInUse;

/// The File menu, and the dialogs behind it.
class FileMenu : public QMenu {
  Q_OBJECT

 public:
  FileMenu(const Actions& actions, Screen& video, FilesInUse& in_use, QWidget* parent);

  /// Emits `open_requested`. For a headerless file, first asks the user for the size and pixel
  /// format.
  void open(const OpenRequest& request);
  /// Records `input` as the open video, and adds it to the recent files.
  void remember(const Input& input);

 signals:
  void open_requested(const blitlens::OpenRequest& request);
  void done(const QString& message);
  void failed(const QString& reason);

 private:
  void ask_for_file(const QString& title, const std::function<void(Input)>& then,
                    bool is_folder = false);
  void ask_for_raw_format(const OpenRequest& request);
  void save_frame();
  void copy_frame();

  Screen* video_;
  FilesInUse* in_use_;
  QThreadPool savers_;  // writes PNGs; its destructor waits for unfinished saves
};

}  // namespace blitlens::ui
