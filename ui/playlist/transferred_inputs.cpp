#include "ui/playlist/transferred_inputs.hpp"

#include <QMimeData>
#include <QUrl>

#include "core/media/io/url.hpp"
#include "ui/widget/text.hpp"

namespace blitlens::ui {

std::vector<std::filesystem::path> inputs_in(const QMimeData& data) {
  // QUrl would reject or rewrite a password that is not escaped, so a URL is taken as text.
  const QString text = data.hasUrls() ? QString::fromUtf8(data.data("text/uri-list")) : data.text();
  std::vector<std::filesystem::path> inputs;
  for (const QString& line : text.split('\n')) {
    const QString name = QString(line).remove(QChar::Null).trimmed();
    if (name.isEmpty() || name.startsWith('#')) {
      continue;
    }
    if (const QUrl url(name); url.isLocalFile()) {
      inputs.push_back(path_from_qt(url.toLocalFile()));
    } else if (name.startsWith('/') || is_url(path_from_qt(name))) {
      inputs.push_back(path_from_qt(name));
    } else if (!data.hasUrls()) {
      return {};
    }
  }
  return inputs;
}

}  // namespace blitlens::ui
