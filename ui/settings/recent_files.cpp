#include "ui/settings/recent_files.hpp"

#include "ui/session/input_names.hpp"
#include "ui/settings/settings_file.hpp"
#include "ui/widget/text.hpp"

namespace blitlens::ui {
namespace {

constexpr qsizetype max_recent_files = 10;
constexpr auto recent_files_key = "recent_files";

}  // namespace

RecentFiles::RecentFiles(QWidget* parent) : QMenu("Open &Recent", parent) {
  rebuild();
  // Other windows may have added files.
  connect(this, &QMenu::aboutToShow, this, &RecentFiles::rebuild);
}

void RecentFiles::remember(const QString& path) {
  const QString absolute = absolute_name(path_from_qt(path));
  QStringList list = paths();
  list.removeAll(absolute);
  list.prepend(absolute);
  store_setting(recent_files_key, list.mid(0, max_recent_files));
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
