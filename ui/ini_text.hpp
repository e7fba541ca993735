#pragma once

#include <QByteArray>
#include <QVariant>

namespace blitlens::ui {

/// The text of an INI file with these keys of [General] set, in the form that QSettings reads. All
/// other lines stay as they are, comments included. Keys are given in lower case, and match in any.
/// A value is a QByteArray, a QStringList, or anything that converts to a QString.
///
/// QSettings cannot write the file itself: on a full disk it leaves it empty, and reports success.
QByteArray with_ini_values(const QByteArray& text, const QVariantMap& values);

}  // namespace blitlens::ui
