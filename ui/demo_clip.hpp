#pragma once

#include <filesystem>

namespace blitlens::ui {

/// The built-in clip, as a file in memory that lasts as long as the process and leaves nothing
/// behind.
const std::filesystem::path& demo_clip();

}  // namespace blitlens::ui
