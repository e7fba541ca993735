#pragma once

#include <filesystem>

#include "core/base/input_files.hpp"
#include "core/render/swapchain.hpp"

class QImage;

namespace blitlens::ui {

/// Converts pixels that were read back from a frame's texture to a QImage, applying the frame's
/// rotation and mirroring.
QImage to_qimage(const Image& stored, const FrameMetadata& metadata);

/// Encodes `image` as PNG and writes it with `save_file`, which refuses to overwrite any of
/// `inputs`.
void save_png(const QImage& image, const std::filesystem::path& name, const InputFiles& inputs);

}  // namespace blitlens::ui
