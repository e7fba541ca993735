#pragma once

#include <QObject>
#include <QString>
#include <QVariant>

class QSettings;

// The file of settings, which is neither read nor written if it is corrupt or of another version.

namespace blitlens::ui {

/// Why it cannot be used. Empty if it can.
QString settings_fault();

/// The key in the case that the file has it in, which a person may have changed.
QString key_as_written(const QSettings& stored, const QString& key);

/// Invalid if there is none.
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

  /// Also prints it on stderr, since the window may be closing. A failure that merely goes on is
  /// reported once. An empty message means that storing has worked.
  void report(const QString& message);

 signals:
  void occurred(const QString& message);

 private:
  QString last_;
};

}  // namespace blitlens::ui
