#pragma once

#include <filesystem>

#include <QString>

// The names under which the window shows and stores an Input::path. Call these functions only on
// the GUI thread.
namespace blitlens::ui {

/// An absolute path whose last component is the file's or folder's name, even for "." or "frames/".
/// A URL, and - for standard input, stay as they are.
QString absolute_name(const std::filesystem::path& path);

/// A video's display name: the name of its file or folder, its URL, "Standard input" or "Demo
/// clip".
QString title_of(const std::filesystem::path& path);

/// What the names of files that are saved from this video begin with.
QString stem_of(const std::filesystem::path& path);

}  // namespace blitlens::ui
