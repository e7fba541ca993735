#include "ui/file_watcher.hpp"

#include <utility>

#include <QFileInfo>

namespace blitlens::ui {
namespace {

constexpr std::chrono::milliseconds settling_time(100);

/// The name, and those that it leads to if it is a link.
QStringList names_along(const QString& path) {
  QStringList names;
  for (QString name = path; !name.isEmpty() && !names.contains(name);
       name = QFileInfo(name).symLinkTarget()) {
    names.append(name);
  }
  return names;
}

/// Where its return would show, even if its own folder has gone with it.
QString nearest_folder_of(const QString& path) {
  QString folder = QFileInfo(path).path();
  while (!QFileInfo::exists(folder)) {
    folder = QFileInfo(folder).path();
  }
  return folder;
}

}  // namespace

FileWatcher::FileWatcher() {
  settling_.setSingleShot(true);
  settling_.setInterval(settling_time);
  connect(&watcher_, &QFileSystemWatcher::fileChanged, &settling_, qOverload<>(&QTimer::start));
  connect(&watcher_, &QFileSystemWatcher::directoryChanged, this, [this] {
    if (!settling_.isActive()) {  // or a busy folder would put it off for ever
      settling_.start();
    }
  });
  connect(&settling_, &QTimer::timeout, this, [this] {
    renew();
    emit touched();
  });
}

void FileWatcher::watch(const QStringList& paths) {
  if (std::exchange(paths_, paths) != paths) {
    settling_.start();  // which also covers a save since they were read
  }
}

void FileWatcher::renew() {
  for (const QString& old : watcher_.files() + watcher_.directories()) {
    watcher_.removePath(old);
  }
  for (const QString& path : std::as_const(paths_)) {
    for (const QString& name : names_along(path)) {
      watcher_.addPath(nearest_folder_of(name));
      if (QFileInfo::exists(name)) {
        watcher_.addPath(name);
      }
    }
  }
}

}  // namespace blitlens::ui
