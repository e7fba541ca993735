#include "ui/session/input_names.hpp"

#include <QDir>
#include <QRegularExpression>
#include <QUrl>

#include "core/media/io/url.hpp"
#include "ui/session/demo_clip.hpp"
#include "ui/widget/text.hpp"

namespace blitlens::ui {

QString absolute_name(const std::filesystem::path& path) {
  const QString name = path_to_qt(path);
  return path == "-" || is_url(path) ? name : QDir::cleanPath(QDir().absoluteFilePath(name));
}

QString title_of(const std::filesystem::path& path) {
  if (is_demo_clip(path)) {
    return "Demo clip";
  }
  if (path == "-") {
    return "Standard input";
  }
  return is_url(path) ? path_to_qt(path) : QFileInfo(absolute_name(path)).fileName();
}

QString stem_of(const std::filesystem::path& path) {
  if (path == "-") {
    return "stdin";
  }
  if (!is_url(path)) {
    return QFileInfo(title_of(path)).completeBaseName();
  }
  const QFileInfo file(QUrl(path_to_qt(path)).fileName());
  QString stem = file.suffix().isEmpty() ? to_qt(host_of(path.native())) : file.completeBaseName();
  stem.replace(QRegularExpression(R"([^\w-]+)", QRegularExpression::UseUnicodePropertiesOption),
               "-");
  return stem.isEmpty() ? "stream" : stem;
}

}  // namespace blitlens::ui
