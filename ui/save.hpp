#pragma once

#include <filesystem>

#include "core/base/input_files.hpp"
#include "core/pipeline/swapchain.hpp"

class QImage;

namespace blitlens::ui {

/// A frame as it was read from its texture, made upright.
QImage to_qimage(const Image& stored, const Caption& caption);

/// As `save_file` does.
void save_png(const QImage& image, const std::filesystem::path& name, const InputFiles& inputs);

}  // namespace blitlens::ui
