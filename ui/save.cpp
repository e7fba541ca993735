#include "ui/save.hpp"

#include <QImage>
#include <QSaveFile>

#include "core/base/error.hpp"

namespace blitlens::ui {
namespace {

void save_with(const QString& name, const auto& write) {
  QSaveFile file(name);
  if (!file.open(QIODevice::WriteOnly) || !write(file) || !file.commit()) {
    throw Error("{}: cannot be written: {}", name.toStdString(), file.errorString().toStdString());
  }
}

}  // namespace

void save_text(std::string_view text, const QString& name) {
  save_with(name, [&](QIODevice& file) { return file.write(text.data(), std::ssize(text)) >= 0; });
}

void save_png(const QImage& image, const QString& name) {
  save_with(name, [&](QIODevice& file) { return image.save(&file, "PNG"); });
}

}  // namespace blitlens::ui
