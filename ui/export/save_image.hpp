#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "core/base/input_files.hpp"

class QImage;

// Saves one picture through `save_file`: as JPEG if the name ends in .jpg or .jpeg, and else as
// PNG.
namespace blitlens::ui {

bool is_jpeg_name(const std::filesystem::path& name);

/// Throws if `save_image` would reject the name.
void check_can_save_image(const std::filesystem::path& name, const InputFiles& inputs);

/// `quality` is for JPEG. Returns a warning if the file lacks the picture's transparency, and
/// otherwise an empty string.
std::string save_image(const QImage& image, const std::filesystem::path& name,
                       const InputFiles& inputs, std::optional<int> quality = {});

}  // namespace blitlens::ui
