#pragma once

#include <QFileSystemWatcher>
#include <QTimer>

namespace blitlens::ui {

/// Watches files by their names. Qt follows the file that a name had, which editors replace.
class FileWatcher : public QObject {
  Q_OBJECT

 public:
  FileWatcher();

  /// Absolute paths, in place of those so far. They need not exist.
  void watch(const QStringList& paths);

 signals:
  /// Any of them may be different. One save is one signal, however many steps the editor takes.
  void touched();

 private:
  void renew();

  QStringList paths_;
  QFileSystemWatcher watcher_;
  QTimer settling_;
};

}  // namespace blitlens::ui
