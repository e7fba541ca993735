#include "core/media/io/image_sequence.hpp"

#include <algorithm>
#include <optional>
#include <system_error>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/base/error.hpp"
#include "core/media/io/file_fingerprints.hpp"
#include "core/media/io/folder.hpp"
#include "core/media/io/input_kind.hpp"
#include "core/media/io/name_fields.hpp"
#include "core/media/io/sequence_names.hpp"

namespace blitlens {
namespace {

namespace fs = std::filesystem;

/// Such as "1 video (a.mp4)" or "9 videos (a.mp4, b.mp4, c.mp4, ...)".
std::string counted_videos(FileNames videos) {
  const std::size_t count = videos.size();
  const auto named = std::min<std::ptrdiff_t>(std::ssize(videos), 3);
  std::ranges::partial_sort(videos, videos.begin() + named, is_naturally_before);
  videos.resize(named);
  return fmt::format("{} video{} ({}{})", count, count == 1 ? "" : "s", fmt::join(videos, ", "),
                     count > videos.size() ? ", ..." : "");
}

/// The sequence in a folder. One that mostly holds videos is refused, unless its frames were asked
/// for, since the user more likely means the videos.
SequenceNames sequence_in_folder(const Input& input, const FolderEntries& entries) {
  const auto images_in = [&](const FileNames& files) {
    return images_among(files, input.raw.has_value());
  };
  const FileNames images = images_in(entries.files);
  FileNames videos = videos_among(entries.files);
  std::erase_if(videos, [&](const std::string& name) { return !images_in({name}).empty(); });
  const bool is_ambiguous = !input.is_sequence && !input.raw && videos.size() > images.size();
  if (images.empty() && (!is_ambiguous || !entries.folders.empty())) {
    reject_folder(input.path, entries.folders, "images", images_in);
  }
  if (is_ambiguous) {
    throw Error(
        "is a folder with {} and {} image{}, and only the viewer plays several videos; name one "
        "video{}",
        counted_videos(videos), images.size(), images.size() == 1 ? "" : "s",
        images.empty() ? "" : ", or give --sequence for the images");
  }
  SequenceNames sequence = sequence_of_folder(images);
  if (!videos.empty()) {
    sequence.notices.push_back("only the images are read, which leaves out " +
                               counted_videos(videos));
  }
  return sequence;
}

std::optional<ImageSequence> list_sequence(const Input& input) {
  std::error_code error;
  const fs::file_status status = fs::status(input.path, error);
  const std::string name = input.path.filename();
  if (!exists(status) && !is_sequence_pattern(name)) {
    return std::nullopt;
  }
  const fs::path folder =
      is_directory(status) ? absolute(input.path) : absolute(input.path).parent_path();
  const FolderEntries entries = read_folder(folder, error);
  if (error && error != std::errc::no_such_file_or_directory) {
    throw Error("the folder cannot be read: {}", error.message());
  }

  SequenceNames chosen;
  if (is_directory(status)) {
    chosen = sequence_in_folder(input, entries);
  } else if (exists(status)) {
    chosen = sequence_by_member(entries.files, name);
  } else {
    chosen = sequence_by_pattern(
        name.ends_with('*') ? images_among(entries.files, input.raw.has_value()) : entries.files,
        name);
  }
  ImageSequence sequence;
  for (const std::string& file : chosen.names) {
    sequence.files.push_back(folder / file);
  }
  sequence.warning = fmt::format("{}", fmt::join(chosen.notices, "; "));
  return sequence;
}

}  // namespace

const ImageSequence* image_sequence_of(const Input& input) {
  if (is_pipe_camera_or_url(input.path)) {
    return nullptr;
  }
  std::error_code absent;
  const fs::file_status status = fs::status(input.path, absent);
  if (exists(status) && !is_directory(status) && !input.is_sequence) {
    return nullptr;
  }
  return input.fingerprints->sequence(input.path, [&] { return list_sequence(input); });
}

const ImageSequence* listed_sequence_of(const Input& input) {
  return input.fingerprints->sequence(input.path, [] { return std::nullopt; });
}

}  // namespace blitlens
