#include "ui/recent_files.hpp"

#include <QFileInfo>
#include <QSettings>

namespace blitlens::ui {
namespace {

constexpr int settings_version = 1;
constexpr qsizetype most_files = 10;
constexpr auto key = "recent_files";

void store(const QStringList& paths) {
  QSettings settings;
  if (!settings.contains("version")) {
    settings.setValue("version", settings_version);
  }
  settings.setValue(key, paths);
}

}  // namespace

RecentFiles::RecentFiles(QWidget* parent) : QMenu("Open &Recent", parent) {
  rebuild();
  connect(this, &QMenu::aboutToShow, this, &RecentFiles::rebuild);  // other windows add theirs
}

void RecentFiles::remember(const QString& path) {
  const QString absolute = QFileInfo(path).absoluteFilePath();
  QStringList list = paths();
  list.removeAll(absolute);
  list.prepend(absolute);
  store(list.mid(0, most_files));
}

QStringList RecentFiles::paths() {
  return QSettings().value(key).toStringList();
}

void RecentFiles::rebuild() {
  clear();
  const QStringList list = paths();
  for (const QString& path : list) {
    const QString shown = fontMetrics().elidedText(path, Qt::ElideMiddle, 520).replace("&", "&&");
    addAction(shown, this, [this, path] { emit chosen(path); });
  }
  addSeparator();
  addAction("&Clear List", [] { store({}); })->setEnabled(!list.isEmpty());
}

}  // namespace blitlens::ui
