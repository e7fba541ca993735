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

std::array<QString, 2> distinct_titles(const Input& a, const Input& b) {
  std::array titles{title_of(a.path), title_of(b.path)};
  if (titles[0] != titles[1]) {
    return titles;
  }
  std::array parts{absolute_name(a.path).split('/'), absolute_name(b.path).split('/')};
  int shared = 0;
  for (; parts[0].size() > 1 && parts[1].size() > 1 && parts[0].last() == parts[1].last();
       ++shared) {
    parts[0].removeLast();
    parts[1].removeLast();
  }
  for (const std::size_t side : {0U, 1U}) {
    if (parts[0] != parts[1]) {
      titles.at(side).prepend(parts.at(side).last() + (shared > 1 ? "/…/" : "/"));
    } else if (const std::optional<int> stream = side == 0 ? a.stream : b.stream) {
      titles.at(side) += QString(", stream %1").arg(*stream);
    }
  }
  return titles;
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
