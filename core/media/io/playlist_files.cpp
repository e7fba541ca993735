#include "core/media/io/playlist_files.hpp"

#include <algorithm>
#include <set>

#include "core/base/error.hpp"
#include "core/media/io/folder.hpp"
#include "core/media/io/name_fields.hpp"
#include "core/media/io/sequence_names.hpp"

namespace blitlens {
namespace {

/// Sorting a huge folder takes seconds, so it too is abandoned once `stop` is requested.
template <class Name, class IsBefore>
void sort_without_repeats(std::vector<Name>& names, IsBefore is_before,
                          const std::stop_token& stop) {
  std::set<Name, IsBefore> sorted(is_before);
  for (Name& name : names) {
    if (stop.stop_requested()) {
      break;
    }
    sorted.insert(std::move(name));
  }
  names.assign(sorted.begin(), sorted.end());
}

FolderEntries read_whole_folder(const std::filesystem::path& folder, const std::stop_token& stop) {
  std::error_code error;
  FolderEntries entries = read_folder(folder.empty() ? "." : folder, error, stop);
  if (error) {
    throw Error("the folder cannot be read: {}", error.message());
  }
  return entries;
}

void add_in_order(PlaylistFiles& playlist, const std::filesystem::path& folder, FileNames names,
                  const std::stop_token& stop) {
  sort_without_repeats(names, is_naturally_before, stop);
  for (const std::string& name : names) {
    playlist.paths.push_back(folder / name);
  }
}

void add_folder(PlaylistFiles& playlist, const std::filesystem::path& folder, bool is_raw,
                const std::stop_token& stop) {
  const FolderEntries entries = read_whole_folder(folder, stop);
  const auto media_in = [&](const FileNames& files) { return media_among(files, is_raw); };
  FileNames media = media_in(entries.files);
  if (media.empty()) {
    reject_folder(folder, entries.folders, is_raw ? "raw frames" : "videos or images", media_in);
  }
  if (videos_among(media).empty() && is_one_sequence(images_among(media, is_raw))) {
    playlist.paths.push_back(folder);
  } else {
    add_in_order(playlist, folder, std::move(media), stop);
  }
}

}  // namespace

bool plays_before(const std::filesystem::path& one, const std::filesystem::path& other) {
  return is_naturally_before(one.native(), other.native());
}

PlaylistFiles playlist_of(const std::vector<std::filesystem::path>& chosen, bool keeps_folders,
                          bool is_raw, const std::stop_token& stop) {
  PlaylistFiles playlist;
  for (const std::filesystem::path& path : chosen) {
    try {
      if (std::error_code absent; keeps_folders || !is_directory(path, absent)) {
        playlist.paths.push_back(path);
      } else {
        add_folder(playlist, path, is_raw, stop);
      }
    } catch (const Error& error) {
      playlist.problems.push_back(fmt::format("{}: {}", path.string(), error.what()));
    }
  }
  if (chosen.size() > 1) {
    sort_without_repeats(playlist.paths, plays_before, stop);
  }
  return playlist;
}

PlaylistFiles neighbours_of(const std::filesystem::path& file, const std::stop_token& stop) {
  const std::filesystem::path folder = file.parent_path();
  PlaylistFiles playlist;
  try {
    FileNames files = read_whole_folder(folder, stop).files;
    const std::string extension = file.extension();
    const auto others = std::ranges::partition(files, [&](const std::string& name) {
      return !extension.empty() && name.ends_with(extension) && !name.starts_with('.');
    });
    FileNames names = media_among({others.begin(), others.end()}, false);
    names.insert(names.end(), files.begin(), others.begin());
    names.push_back(file.filename());
    add_in_order(playlist, folder, std::move(names), stop);
  } catch (const Error& error) {
    return {{file}, {fmt::format("{}: {}", folder.string(), error.what())}};
  }
  return playlist;
}

}  // namespace blitlens
