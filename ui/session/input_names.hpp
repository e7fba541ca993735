#pragma once

#include <array>
#include <filesystem>

#include <QString>

#include "core/media/io/input.hpp"

// The names under which the window shows and stores an Input::path. Call these functions only on
// the GUI thread.
namespace blitlens::ui {

/// An absolute path whose last component is the file's or folder's name, even for "." or "frames/".
/// A URL, and - for standard input, stay as they are.
QString absolute_name(const std::filesystem::path& path);

/// A video's display name: the name of its file or folder, its URL, "Standard input" or "Demo
/// clip".
QString title_of(const std::filesystem::path& path);

/// Two videos' display names. If those are equal, each gets the nearest folder or the stream that
/// tells them apart, as in "x264/out.mp4" or "monday/…/out.mp4".
std::array<QString, 2> distinct_titles(const Input& a, const Input& b);

/// What the names of files that are saved from this video begin with.
QString stem_of(const std::filesystem::path& path);

}  // namespace blitlens::ui
