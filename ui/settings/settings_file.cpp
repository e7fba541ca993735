#include "ui/settings/settings_file.hpp"

#include <chrono>
#include <iostream>

#include <QFileInfo>
#include <QSettings>
#include <dirent.h>
#include <sys/file.h>

#include "core/base/error.hpp"
#include "core/base/pending_files.hpp"
#include "core/base/text_file.hpp"
#include "ui/settings/ini_text.hpp"
#include "ui/widget/text.hpp"

namespace blitlens::ui {
namespace {

constexpr int settings_version = 1;

/// Throws BadFile for a malformed line, which QSettings would skip silently.
void check_lines(const std::filesystem::path& path) {
  for (int number = 1; const QString& whole : to_qt(read_text(path)).split('\n')) {
    const QString line = whole.trimmed();
    const bool is_heading = line.startsWith('[') && line.contains(']');
    if (!line.isEmpty() && !line.startsWith(';') && !line.startsWith('#') && !is_heading &&
        !line.contains('=')) {
      throw BadFile("{}:{}: this is neither key=value nor a [heading]", path.string(), number);
    }
    // An unclosed quote would swallow the lines after it.
    if (!line.startsWith(';') && !line.startsWith('#') &&
        QString(line).remove("\\\\").remove("\\\"").count('"') % 2 != 0) {
      throw BadFile("{}:{}: a quote is not closed", path.string(), number);
    }
    ++number;
  }
}

/// Reads, updates and replaces the settings file, under a lock that excludes other windows.
void update_settings_file(const std::filesystem::path& path, const QVariantMap& values) {
  std::error_code error;
  create_directories(path.parent_path(), error);
  if (error) {
    reject_write(path, error.value());
  }
  // Lock the folder: unlike a lock file, this works on a full disk.
  const Owned<DIR, closedir> folder(opendir(path.parent_path().c_str()));
  if (folder) {
    flock(dirfd(folder.get()), LOCK_EX);
  }

  PendingFiles files(path, {.overwrite = true});
  const std::string old = QFileInfo(path_to_qt(path)).size() > 0 ? read_text(path) : "";
  const std::filesystem::path temporary =
      files.add(path, with_ini_values(QByteArray::fromStdString(old), values).toStdString());
  // QSettings rereads the file only if its size or its modification time in milliseconds has
  // changed, so make sure that the time advances.
  const auto earliest = last_write_time(path, error) + std::chrono::milliseconds(1);
  if (last_write_time(temporary, error) < earliest) {
    last_write_time(temporary, earliest, error);
  }
  files.commit();
}

}  // namespace

QString key_as_written(const QSettings& stored, const QString& key) {
  for (const QString& written : stored.childKeys()) {
    if (written.compare(key, Qt::CaseInsensitive) == 0) {
      return written;
    }
  }
  return key;
}

QString settings_file_error() {
  const QSettings stored;
  const std::filesystem::path path = path_from_qt(stored.fileName());
  try {
    if (QFileInfo(stored.fileName()).size() > 0) {
      check_lines(path);
    }
    const QString version =
        stored.value(key_as_written(stored, "version"), settings_version).toString();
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
  const QSettings stored;
  return settings_file_error().isEmpty() ? stored.value(key_as_written(stored, key)) : QVariant();
}

bool store_settings(QVariantMap values) {
  if (values.isEmpty() || !settings_file_error().isEmpty()) {
    return true;
  }
  if (!stored_setting("version").isValid()) {
    values["version"] = settings_version;
  }
  try {
    update_settings_file(path_from_qt(QSettings().fileName()), values);
    SettingsErrors::instance().report({});
    return true;
  } catch (const BadFile& error) {
    SettingsErrors::instance().report(error.what() + QString(". The settings were not saved."));
    return false;
  }
}

void store_setting(const QString& key, const QVariant& value) {
  store_settings({{key, value}});
}

SettingsErrors& SettingsErrors::instance() {
  static SettingsErrors errors;
  return errors;
}

void SettingsErrors::report(const QString& message) {
  const bool is_new = !message.isEmpty() && message != last_;
  last_ = message;
  if (is_new) {
    std::cerr << "blitlens: " << message.toStdString() << '\n';
    emit occurred(message);
  }
}

}  // namespace blitlens::ui
