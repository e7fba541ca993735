#include "ui/session/save.hpp"

#include <QBuffer>
#include <QImage>

#include "core/base/save_file.hpp"

namespace blitlens::ui {

QImage to_qimage(const Image& stored, const FrameMetadata& metadata) {
  const Image image = upright(stored, metadata.presentation.orientation);
  return QImage(
             image.bytes().data(), image.size().width, image.size().height,
             metadata.source.pixel.has_alpha() ? QImage::Format_RGBA8888 : QImage::Format_RGBX8888)
      .copy();
}

void save_png(const QImage& image, const std::filesystem::path& name, const InputFiles& inputs) {
  QBuffer png;
  if (!image.save(&png, "PNG")) {
    throw BadFile("{}: the picture cannot be encoded as PNG", name.string());
  }
  save_file(name, {png.data().constData(), static_cast<std::size_t>(png.size())}, png_file, inputs);
}

}  // namespace blitlens::ui
