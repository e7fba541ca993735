#include "core/media/io/image_sequence.hpp"

#include <optional>
#include <system_error>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/base/error.hpp"
#include "core/media/io/file_fingerprints.hpp"
#include "core/media/io/folder.hpp"
#include "core/media/io/sequence_names.hpp"

namespace blitlens {
namespace {

namespace fs = std::filesystem;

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

  const auto images_in = [&](const FileNames& files) {
    return images_among(files, input.raw.has_value());
  };
  SequenceNames chosen;
  if (is_directory(status)) {
    const FileNames images = images_in(entries.files);
    if (images.empty()) {
      reject_folder(input.path, entries.folders, "images", images_in);
    }
    chosen = sequence_of_folder(images);
  } else if (exists(status)) {
    chosen = sequence_by_member(entries.files, name);
  } else {
    chosen =
        sequence_by_pattern(name.ends_with('*') ? images_in(entries.files) : entries.files, name);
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
