#include "ui/settings_file.hpp"

#include <QFileInfo>
#include <QSettings>

#include "core/base/error.hpp"
#include "core/base/text_file.hpp"
#include "widgets/text.hpp"

namespace blitlens::ui {
namespace {

constexpr int settings_version = 1;

/// QSettings passes over lines that it cannot read, and drops them when it next writes.
void check_lines(const std::filesystem::path& path) {
  for (int number = 1; const QString& whole : to_qt(read_text(path)).split('\n')) {
    const QString line = whole.trimmed();
    const bool is_heading = line.startsWith('[') && line.contains(']');
    if (!line.isEmpty() && !line.startsWith(';') && !line.startsWith('#') && !is_heading &&
        !line.contains('=')) {
      throw BadFile("{}:{}: this is neither key=value nor a [heading]", path.string(), number);
    }
    // It would swallow the lines after it.
    if (!line.startsWith(';') && !line.startsWith('#') &&
        QString(line).remove("\\\\").remove("\\\"").count('"') % 2 != 0) {
      throw BadFile("{}:{}: a quote is not closed", path.string(), number);
    }
    ++number;
  }
}

}  // namespace

QString settings_fault() {
  const QSettings stored;
  const std::filesystem::path path = path_from_qt(stored.fileName());
  try {
    if (QFileInfo(stored.fileName()).size() > 0) {
      check_lines(path);
    }
    const QString version = stored.value("version", settings_version).toString();
    if (version != QString::number(settings_version)) {
      throw BadFile("{}: it is of version '{}', and this Blitlens reads version {}", path.string(),
                    version.toStdString(), settings_version);
    }
    return {};
  } catch (const BadFile& error) {
    return error.what();
  }
}

QVariant stored_setting(const QString& key) {
  return settings_fault().isEmpty() ? QSettings().value(key) : QVariant();
}

void store_setting(const QString& key, const QVariant& value) {
  if (!settings_fault().isEmpty()) {
    return;
  }
  QSettings settings;
  if (!settings.contains("version")) {
    settings.setValue("version", settings_version);
  }
  settings.setValue(key, value);
}

}  // namespace blitlens::ui
