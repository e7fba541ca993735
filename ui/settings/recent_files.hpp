#pragma once

#include <QMenu>

namespace blitlens::ui {

/// The File > Open Recent menu, kept in the user's settings.
class RecentFiles : public QMenu {
  Q_OBJECT

 public:
  explicit RecentFiles(QWidget* parent);

  static void remember(const QString& path);
  /// The recent files, newest first.
  static QStringList paths();

 signals:
  void chosen(const QString& path);

 private:
  void rebuild();
};

}  // namespace blitlens::ui
