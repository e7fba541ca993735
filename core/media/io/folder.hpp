#pragma once

#include <filesystem>
#include <functional>
#include <stop_token>
#include <string>
#include <system_error>
#include <vector>

// Lists folders, and tells media from other files by their extensions. Hidden files never count.
namespace blitlens {

using FileNames = std::vector<std::string>;

/// The extensions that suggest raw frames even if the user has given no raw format.
inline constexpr auto headerless_extensions = "cif,i420,nv12,p010,qcif,rgb,yuv";

struct FolderEntries {
  FileNames files;
  FileNames folders;
};

/// Lists a folder in no particular order, until its end or until `stop` is requested. `error` is
/// set if the folder cannot be read to its end.
FolderEntries read_folder(const std::filesystem::path& folder, std::error_code& error,
                          const std::stop_token& stop = {});

/// The files that can be the frames of an image sequence, or with `is_raw` of a raw one. The others
/// are taken for sidecars, such as calibration, poses and labels.
FileNames images_among(const FileNames& files, bool is_raw);
/// The videos, and GIFs, which mostly are animations.
FileNames videos_among(const FileNames& files);
/// The videos, images and arrays, and with `is_raw` everything that may hold raw frames.
FileNames media_among(const FileNames& files, bool is_raw);

/// Throws for a folder that has none of the files that `choose` looks for, which are called `what`.
/// Data sets often keep them a level down, as in cam0/data, so the message names such a subfolder.
[[noreturn]] void reject_folder(const std::filesystem::path& folder, FileNames subfolders,
                                std::string_view what,
                                const std::function<FileNames(const FileNames&)>& choose);

}  // namespace blitlens
