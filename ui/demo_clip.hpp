#pragma once

#include <filesystem>

#include <QString>

// For the GUI thread.
namespace blitlens::ui {

/// The built-in clip, as a file in memory that lasts as long as the process and leaves nothing
/// behind.
const std::filesystem::path& demo_clip();

/// Does not unpack the clip to find out.
bool is_demo_clip(const std::filesystem::path& path);

/// An absolute path that ends in the name of the file or folder, also for "." and "frames/".
QString absolute_name(const std::filesystem::path& path);

/// What to call a video: the name of its file or folder, or "Demo clip".
QString title_of(const std::filesystem::path& path);

}  // namespace blitlens::ui
