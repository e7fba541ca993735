#include "ui/filters/file_watcher.hpp"

#include <utility>

#include <QFileInfo>

namespace blitlens::ui {
namespace {

constexpr std::chrono::milliseconds debounce_time(100);

/// `path`, followed by each target in its chain of symbolic links.
QStringList symlink_chain(const QString& path) {
  QStringList names;
  for (QString name = path; !name.isEmpty() && !names.contains(name);
       name = QFileInfo(name).symLinkTarget()) {
    names.append(name);
  }
  return names;
}

/// The nearest existing folder above `path`. Watching it reveals when a deleted file, or a deleted
/// parent folder, is recreated.
QString nearest_folder_of(const QString& path) {
  QString folder = QFileInfo(path).path();
  while (!QFileInfo::exists(folder)) {
    folder = QFileInfo(folder).path();
  }
  return folder;
}

}  // namespace

FileWatcher::FileWatcher() {
  debounce_.setSingleShot(true);
  debounce_.setInterval(debounce_time);
  connect(&watcher_, &QFileSystemWatcher::fileChanged, &debounce_, qOverload<>(&QTimer::start));
  connect(&watcher_, &QFileSystemWatcher::directoryChanged, this, [this] {
    if (!debounce_.isActive()) {  // restarting could delay for ever in a busy folder
      debounce_.start();
    }
  });
  connect(&debounce_, &QTimer::timeout, this, [this] {
    refresh_watches();
    emit files_changed();
  });
}

void FileWatcher::watch(const QStringList& paths) {
  if (paths != paths_) {
    paths_ = paths;
    debounce_.start();  // also catches a save made since the files were read
  }
}

void FileWatcher::refresh_watches() {
  for (const QString& old : watcher_.files() + watcher_.directories()) {
    watcher_.removePath(old);
  }
  for (const QString& path : std::as_const(paths_)) {
    for (const QString& name : symlink_chain(path)) {
      watcher_.addPath(nearest_folder_of(name));
      if (QFileInfo::exists(name)) {
        watcher_.addPath(name);
      }
    }
  }
}

}  // namespace blitlens::ui
