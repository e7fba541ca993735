#pragma once

#include <filesystem>

#include <QString>

// Call these functions only on the GUI thread.
namespace blitlens::ui {

/// The path of the built-in clip. The first call unpacks it into an in-memory file, which lasts
/// until the process exits and leaves nothing on disk.
const std::filesystem::path& demo_clip();

/// Whether `path` is the demo clip. This never unpacks the clip.
bool is_demo_clip(const std::filesystem::path& path);

/// An absolute path whose last component is the file's or folder's name, even for "." or "frames/".
QString absolute_name(const std::filesystem::path& path);

/// A video's display name: the name of its file or folder, or "Demo clip".
QString title_of(const std::filesystem::path& path);

}  // namespace blitlens::ui
