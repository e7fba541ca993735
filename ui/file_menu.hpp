#pragma once

#include <QMenu>
#include <QThreadPool>

#include "core/pipeline/playback.hpp"
#include "ui/actions.hpp"

namespace blitlens::ui {

class VideoWidget;
struct FilesInUse;

/// The File menu, and the dialogs behind it.
class FileMenu : public QMenu {
  Q_OBJECT

 public:
  FileMenu(const Actions& actions, VideoWidget& video, FilesInUse& in_use, QWidget* parent);

  /// Asks for the size and format first, if the file needs them.
  void open(const OpenRequest& request);
  /// The video that has opened.
  void remember(const Input& input);

 signals:
  void open_wanted(const blitlens::OpenRequest& request);
  void done(const QString& message);
  void failed(const QString& reason);

 private:
  void ask_for_file(const QString& title, const std::function<void(Input)>& then,
                    bool is_folder = false);
  void ask_for_raw_format(const OpenRequest& request);
  void save_frame();
  void copy_frame();

  VideoWidget* video_;
  FilesInUse* in_use_;
  QThreadPool savers_;  // it waits for them when it goes
};

}  // namespace blitlens::ui
