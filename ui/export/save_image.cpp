#include "ui/export/save_image.hpp"

#include <QImage>

#include "core/base/save_file.hpp"
#include "core/base/typed_text.hpp"
#include "core/media/encode/encoding.hpp"
#include "core/media/encode/jpeg_encoder.hpp"
#include "ui/session/save.hpp"

namespace blitlens::ui {
namespace {

FileKind image_kind_of(const std::filesystem::path& name, const InputFiles& inputs) {
  const std::string extension = lower_case(name.extension().native());
  if (is_jpeg_name(name)) {
    return {"a JPEG image", extension == ".jpg" ? ".jpg" : ".jpeg", FileKind::Naming::extension,
            "\xFF\xD8\xFF"};
  }
  if (!extension.empty() && extension != png_file.extension && !inputs.contains(name)) {
    throw BadRequest("{}: the name of an image should end in .png or .jpg", name.string());
  }
  return png_file;
}

}  // namespace

bool is_jpeg_name(const std::filesystem::path& name) {
  const std::string extension = lower_case(name.extension().native());
  return extension == ".jpg" || extension == ".jpeg";
}

void check_can_save_image(const std::filesystem::path& name, const InputFiles& inputs) {
  check_can_save(name, image_kind_of(name, inputs), inputs);
}

std::string save_image(const QImage& image, const std::filesystem::path& name,
                       const InputFiles& inputs, std::optional<int> quality) {
  const FileKind kind = image_kind_of(name, inputs);
  if (kind.extension == png_file.extension) {
    save_png(image, name, inputs);
    return {};
  }
  QImage opaque = image.convertToFormat(QImage::Format_RGBX8888);
  const HostPicture picture{{.size{opaque.width(), opaque.height()}},
                            {{{opaque.bits(), static_cast<std::size_t>(opaque.bytesPerLine())}}}};
  save_file(name, encode_jpeg(picture, quality.value_or(EncodingOptions::default_quality)), kind,
            inputs);
  const bool loses_alpha =
      image.hasAlphaChannel() && image.convertToFormat(QImage::Format_RGBA8888) !=
                                     opaque.convertToFormat(QImage::Format_RGBA8888);
  return loses_alpha ? "alpha is left out, since JPEG has none; PNG keeps it" : "";
}

}  // namespace blitlens::ui
