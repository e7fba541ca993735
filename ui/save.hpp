#pragma once

#include <filesystem>
#include <string_view>

#include <QString>

#include "core/pipeline/swapchain.hpp"

class QImage;

namespace blitlens::ui {

/// A frame as it was read from its texture, made upright.
QImage to_qimage(const Image& stored, const Caption& caption);

// Below, a failure throws an Error that names the file. It leaves no half file, and an existing one
// unharmed.

/// Qt would silently write a name that is not UTF-8 as another.
QString name_to_save_as(const std::filesystem::path& path);
/// Writes nothing. For before work that would be lost if the name is no good.
void check_writable(const QString& name);
void save_text(std::string_view text, const QString& name);
void save_png(const QImage& image, const QString& name);

}  // namespace blitlens::ui
