#include "ui/recent_files.hpp"

#include <QFileInfo>

#include "ui/settings_file.hpp"

namespace blitlens::ui {
namespace {

constexpr qsizetype most_files = 10;
constexpr auto recent_files_key = "recent_files";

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
  store_setting(recent_files_key, list.mid(0, most_files));
}

QStringList RecentFiles::paths() {
  return stored_setting(recent_files_key).toStringList();
}

void RecentFiles::rebuild() {
  clear();
  const QStringList list = paths();
  for (const QString& path : list) {
    const QString shown = fontMetrics().elidedText(path, Qt::ElideMiddle, 520).replace("&", "&&");
    addAction(shown, this, [this, path] { emit chosen(path); });
  }
  addSeparator();
  addAction("&Clear List", [] {
    store_setting(recent_files_key, QStringList());
  })->setEnabled(!list.isEmpty());
}

}  // namespace blitlens::ui
