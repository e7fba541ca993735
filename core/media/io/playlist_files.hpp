#pragma once

#include <filesystem>
#include <stop_token>
#include <string>
#include <vector>

// Decides which files make up a playlist. The functions block while folders are read, and open no
// file. Once `stop` is requested they return early, with a result that means nothing.
namespace blitlens {

/// The order of a playlist: the natural order of the paths, in which clip9 comes before clip10.
bool plays_before(const std::filesystem::path& one, const std::filesystem::path& other);

struct PlaylistFiles {
  std::vector<std::filesystem::path> paths;  ///< sorted by `plays_before`, each only once
  std::vector<std::string> problems;         ///< each names a folder that gave no files, and why
};

/// The chosen files, with the media of each chosen folder in the folder's place. A folder whose
/// only media are one numbered image sequence stays as it is, since it plays as one video. So does
/// every folder with `keeps_folders`. `is_raw` says that the user has given a raw format.
PlaylistFiles playlist_of(const std::vector<std::filesystem::path>& chosen, bool keeps_folders,
                          bool is_raw, const std::stop_token& stop = {});

/// A file and the other media in its folder, including all files with the same extension.
PlaylistFiles neighbours_of(const std::filesystem::path& file, const std::stop_token& stop = {});

}  // namespace blitlens
