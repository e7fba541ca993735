#pragma once

#include <filesystem>

// Call these functions only on the GUI thread.
namespace blitlens::ui {

/// The path of the built-in clip. The first call unpacks it into an in-memory file, which lasts
/// until the process exits and leaves nothing on disk.
const std::filesystem::path& demo_clip();

/// Whether `path` is the demo clip. This never unpacks the clip.
bool is_demo_clip(const std::filesystem::path& path);

}  // namespace blitlens::ui
