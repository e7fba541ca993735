#pragma once

#include <QObject>
#include <QString>
#include <QVariant>

class QSettings;

// Access to the settings file. A file that is corrupt or of another version is neither read nor
// written.

namespace blitlens::ui {

/// Why the settings file cannot be used, or an empty string if it can.
QString settings_file_error();

/// `key` as it is capitalised in the file, which may have been edited by hand.
QString key_as_written(const QSettings& stored, const QString& key);

/// The saved value of `key`, or an invalid QVariant if there is none.
QVariant stored_setting(const QString& key);

/// Stores all of the values or none, and the format's version too if the file is new. Returns false
/// if the file could not be written, which `SettingsErrors` also reports.
bool store_settings(QVariantMap values);
void store_setting(const QString& key, const QVariant& value);

/// Tells the windows when the settings could not be stored.
class SettingsErrors : public QObject {
  Q_OBJECT

 public:
  static SettingsErrors& instance();

  /// Emits `occurred`, and prints `message` on stderr since the window may be closing. A repeat of
  /// the last failure is not reported. Pass an empty message after a successful save.
  void report(const QString& message);

 signals:
  void occurred(const QString& message);

 private:
  QString last_;
};

}  // namespace blitlens::ui
