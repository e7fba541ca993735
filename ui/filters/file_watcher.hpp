#pragma once

#include <QFileSystemWatcher>
#include <QTimer>

namespace blitlens::ui {

/// Watches files by path. QFileSystemWatcher alone loses track of a file when an editor saves by
/// replacing it.
class FileWatcher : public QObject {
  Q_OBJECT

 public:
  FileWatcher();

  /// Replaces the set of watched files. The paths are absolute, and need not exist.
  void watch(const QStringList& paths);

 signals:
  /// One or more of the files may have changed. Debounced, so that a save in several steps gives
  /// one signal.
  void files_changed();

 private:
  void refresh_watches();

  QStringList paths_;
  QFileSystemWatcher watcher_;
  QTimer debounce_;
};

}  // namespace blitlens::ui
