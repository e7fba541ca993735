#include "ui/save.hpp"

#include <QImage>
#include <QSaveFile>

#include "core/base/error.hpp"
#include "widgets/text.hpp"

namespace blitlens::ui {
namespace {

void check_written(bool succeeded, const QSaveFile& file) {
  if (!succeeded) {
    throw Error("{}: cannot be written: {}", file.fileName().toStdString(),
                file.errorString().toStdString());
  }
}

}  // namespace

QImage to_qimage(const Image& stored, const Caption& caption) {
  const Image image = upright(stored, caption.presentation.orientation);
  return QImage(
             image.bytes().data(), image.size().width, image.size().height,
             caption.source.pixel.has_alpha() ? QImage::Format_RGBA8888 : QImage::Format_RGBX8888)
      .copy();
}

QString name_to_save_as(const std::filesystem::path& path) {
  QString name = path_to_qt(path);
  if (path_from_qt(name) != path) {
    throw Error("{}: cannot be written, since the name is not UTF-8", path.string());
  }
  return name;
}

void check_writable(const QString& name) {
  QSaveFile file(name);
  check_written(file.open(QIODevice::WriteOnly), file);
}

void save_text(std::string_view text, const QString& name) {
  QSaveFile file(name);
  check_written(file.open(QIODevice::WriteOnly) &&
                    file.write(QByteArrayView(text).toByteArray()) >= 0 && file.commit(),
                file);
}

void save_png(const QImage& image, const QString& name) {
  QSaveFile file(name);
  check_written(file.open(QIODevice::WriteOnly) && image.save(&file, "PNG") && file.commit(), file);
}

}  // namespace blitlens::ui
