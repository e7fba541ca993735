#include "ui/settings/ini_text.hpp"

#include <QList>
#include <QRegularExpression>

namespace blitlens::ui {
namespace {

/// Quotes and escapes `text` as QSettings expects. A hex digit that follows a \x escape is escaped
/// too, or QSettings would read it as part of that escape.
QString quoted_if_needed(const QString& text, bool is_binary) {
  static const QRegularExpression plain(R"(\A[\w/.:+-]+\z)");
  static const QString hex_digits = "0123456789abcdefABCDEF";
  if (plain.match(text).hasMatch()) {
    return text;
  }
  QString escaped;
  bool follows_escape = false;
  for (const QChar c : text) {
    const char16_t code = c.unicode();
    follows_escape = code < ' ' || c == '"' || c == '\\' || (is_binary && code > '~') ||
                     (follows_escape && hex_digits.contains(c));
    escaped += follows_escape ? "\\x" + QString::number(code, 16) : QString(c);
  }
  return '"' + escaped + '"';
}

QString ini_value(const QVariant& value) {
  if (value.typeId() == QMetaType::QByteArray) {
    return quoted_if_needed("@ByteArray(" + QString::fromLatin1(value.toByteArray()) + ')', true);
  }
  QStringList items = value.typeId() == QMetaType::QStringList ? value.toStringList()
                                                               : QStringList(value.toString());
  for (QString& item : items) {
    // Double a leading @, which QSettings would read as the start of a type name.
    item = quoted_if_needed(item.startsWith('@') ? '@' + item : item, false);
  }
  return items.isEmpty() ? "@Invalid()" : items.join(", ");
}

}  // namespace

QByteArray with_ini_values(const QByteArray& text, const QVariantMap& values) {
  QByteArrayList lines = (text.trimmed().isEmpty() ? "[General]" : text.trimmed()).split('\n');
  for (const auto& [key, value] : values.asKeyValueRange()) {
    const QByteArray assignment = (key + '=' + ini_value(value)).toUtf8();
    bool is_in_general = true;  // lines before the first heading belong to [General]
    bool is_replaced = false;
    qsizetype end_of_general = 0;
    for (qsizetype i = 0; i < lines.size(); ++i) {
      const QByteArray line = lines[i].trimmed();
      if (line.startsWith('[')) {
        is_in_general = line.mid(1, line.indexOf(']') - 1).trimmed().toLower() == "general";
      }
      if (is_in_general && !line.isEmpty()) {
        end_of_general = i + 1;
      }
      if (is_in_general && line.left(line.indexOf('=')).trimmed().toLower() == key.toUtf8()) {
        lines[i] = assignment;
        is_replaced = true;
      }
    }
    if (!is_replaced) {
      lines.insert(end_of_general, assignment);
    }
  }
  return lines.join('\n') + '\n';
}

}  // namespace blitlens::ui
