#pragma once

#include <QString>
#include <QVariant>

// The file of settings, which is neither read nor written if it is corrupt or of another version.

namespace blitlens::ui {

/// Why it cannot be used. Empty if it can.
QString settings_fault();

/// Invalid if there is none.
QVariant stored_setting(const QString& key);

/// Writes the format's version too, if the file is new.
void store_setting(const QString& key, const QVariant& value);

}  // namespace blitlens::ui
