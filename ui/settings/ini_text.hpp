#pragma once

#include <QByteArray>
#include <QVariant>

namespace blitlens::ui {

/// Returns the INI file `text` with `values` set in its [General] section, in the syntax that
/// QSettings reads. All other lines, including comments, are kept. Keys must be given in lower
/// case, and match the file's keys in any case. A value is a QByteArray, a QStringList, or anything
/// that converts to a QString.
///
/// QSettings is not used for writing because, on a full disk, it empties the file and reports
/// success.
QByteArray with_ini_values(const QByteArray& text, const QVariantMap& values);

}  // namespace blitlens::ui
