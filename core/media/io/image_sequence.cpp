#include "core/media/io/image_sequence.hpp"

#include <algorithm>
#include <optional>
#include <system_error>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/media/io/ffmpeg.hpp"
#include "core/media/io/file_fingerprints.hpp"
#include "core/media/io/sequence_names.hpp"

namespace blitlens {
namespace {

namespace fs = std::filesystem;

/// The extensions that count as images. Other files in a folder are taken for sidecars, such as
/// calibration, poses and labels.
constexpr auto image_extensions =
    "avif,bmp,dpx,exr,gif,heic,heif,hif,j2k,jfif,jp2,jpeg,jpg,jxl,pam,pbm,pcx,pfm,pgm,phm,png,pnm,"
    "ppm,qoi,sgi,tga,tif,tiff,webp";
/// Arrays count as images only in a folder without others, since they too are often sidecars.
constexpr auto array_extensions = "npy";
constexpr auto raw_frame_extensions = "bin,cif,gray,i420,nv12,p010,qcif,raw,rgb,yuv";

struct FolderEntries {
  std::vector<std::string> files;
  std::vector<std::string> folders;
};

/// `error` is set if the folder cannot be read to its end.
FolderEntries read_folder(const fs::path& folder, std::error_code& error) {
  FolderEntries entries;
  for (fs::directory_iterator entry(folder, error); !error && entry != fs::directory_iterator();
       entry.increment(error)) {
    if (std::error_code dangling; entry->is_regular_file(dangling)) {
      entries.files.push_back(entry->path().filename());
    } else if (entry->is_directory(dangling)) {
      entries.folders.push_back(entry->path().filename());
    }
  }
  return entries;
}

std::vector<std::string> with_extensions(std::vector<std::string> files, const char* extensions) {
  std::erase_if(files, [&](const std::string& name) {
    return name.starts_with('.') || av_match_ext(name.c_str(), extensions) == 0;
  });
  return files;
}

std::vector<std::string> images_among(const std::vector<std::string>& files, const Input& input) {
  std::vector<std::string> images =
      with_extensions(files, input.raw ? raw_frame_extensions : image_extensions);
  return images.empty() && !input.raw ? with_extensions(files, array_extensions) : images;
}

/// Throws for a folder without images. Data sets often keep their images a level down, as in
/// cam0/data, so the message points to such a subfolder.
[[noreturn]] void reject_folder(const Input& input, std::vector<std::string> subfolders) {
  std::ranges::sort(subfolders);
  for (const std::string& name : subfolders) {
    std::error_code unreadable;
    if (!name.starts_with('.') &&
        !images_among(read_folder(input.path / name, unreadable).files, input).empty()) {
      throw Error("is a folder with no images of its own; there are some in {}",
                  (input.path / name).string());
    }
  }
  throw Error("is a folder with no images in it");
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
    const std::vector<std::string> images = images_among(entries.files, input);
    if (images.empty()) {
      reject_folder(input, entries.folders);
    }
    chosen = sequence_of_folder(images);
  } else if (exists(status)) {
    chosen = sequence_by_member(entries.files, name);
  } else {
    chosen = sequence_by_pattern(
        name.ends_with('*') ? images_among(entries.files, input) : entries.files, name);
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

}  // namespace blitlens
