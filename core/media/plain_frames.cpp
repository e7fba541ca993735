#include "core/media/plain_frames.hpp"

#include <algorithm>
#include <charconv>
#include <fstream>
#include <limits>

#include "core/base/naming_file.hpp"
#include "core/media/witness.hpp"

namespace blitlens {
namespace {

namespace fs = std::filesystem;

constexpr auto digits = "0123456789";

/// The names of a sequence's files.
struct Numbering {
  std::string prefix;
  std::string suffix;
  std::size_t fewest_digits = 1;

  std::optional<std::uint64_t> number_in(std::string_view name) const {
    if (name.size() < prefix.size() + fewest_digits + suffix.size() || !name.starts_with(prefix) ||
        !name.ends_with(suffix)) {
      return std::nullopt;
    }
    name = name.substr(prefix.size(), name.size() - prefix.size() - suffix.size());
    std::uint64_t number = 0;
    const auto [rest, error] = std::from_chars(name.begin(), name.end(), number);
    return error == std::errc{} && rest == name.end() ? std::optional(number) : std::nullopt;
  }
};

/// By the last %d or %04d in it.
std::optional<Numbering> numbering_of_pattern(const std::string& name) {
  for (std::size_t mark = name.size(); mark-- > 0;) {
    const std::size_t end = name.find_first_not_of(digits, mark + 1);
    if (name[mark] == '%' && end != std::string::npos && name[end] == 'd') {
      Numbering numbering{name.substr(0, mark), name.substr(end + 1)};
      std::uint8_t width = 1;
      std::from_chars(&name[mark + 1], &name[end], width);
      numbering.fewest_digits = width;
      return numbering;
    }
  }
  return std::nullopt;
}

/// By the last number in it, before the extension.
Numbering numbering_of_member(const fs::path& file) {
  const std::string stem = file.stem();
  const std::size_t last = stem.find_last_of(digits);
  if (last == std::string::npos) {
    throw Error("has no number in its name, so it is not part of a sequence");
  }
  const std::size_t first = stem.find_last_not_of(digits, last) + 1;
  return {stem.substr(0, first), file.filename().string().substr(last + 1)};
}

Witness::Listing numbered_files(const fs::path& folder, const Numbering& numbering) {
  Witness::Listing files;
  std::error_code absent;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, absent)) {
    if (const auto number = numbering.number_in(entry.path().filename().string());
        number && entry.is_regular_file(absent)) {
      files.emplace(*number, entry.path());
    }
  }
  if (files.empty()) {
    throw Error("no such file, and no numbered images fit the name");
  }
  return files;
}

}  // namespace

std::optional<PlainFrames> PlainFrames::of(const Input& input) {
  std::error_code unreadable;
  std::optional<Numbering> numbering;
  if (!exists(input.path, unreadable)) {
    numbering = numbering_of_pattern(input.path.filename());
  } else if (input.is_sequence) {
    numbering = numbering_of_member(input.path);
  }
  if (!numbering) {
    return input.raw && is_regular_file(input.path, unreadable)
               ? std::optional(parts_of(input.path, *input.raw))
               : std::nullopt;
  }

  // Listed only once, or an image that came or went would change the numbers of those after it.
  const Witness::Listing& numbered = input.witness->listing(
      input.path, [&] { return numbered_files(absolute(input.path).parent_path(), *numbering); });
  std::vector<fs::path> files;
  files.reserve(numbered.size());
  for (const auto& [number, file] : numbered) {
    files.push_back(file);
  }
  PlainFrames frames(std::move(files));
  const auto gap = std::ranges::adjacent_find(
      numbered, [](const auto& one, const auto& next) { return next.first > one.first + 1; });
  if (gap != numbered.end()) {
    frames.warning_ = fmt::format("numbers are missing, first after {}, and are passed over",
                                  gap->second.filename().string());
  }
  return frames;
}

PlainFrames PlainFrames::parts_of(const fs::path& file, const RawFormat& format) {
  const std::size_t bytes = frame_bytes(format);
  const std::uintmax_t total = file_size(file);
  const std::string frame = fmt::format("{}x{} {} frame, which has {}", format.size.width,
                                        format.size.height, format.pixel_format, bytes);
  if (total < bytes) {
    throw Error("its {} bytes are less than one {}", total, frame);
  }
  PlainFrames frames(std::vector{file});
  frames.count_ = static_cast<std::int64_t>(total / bytes);
  frames.part_bytes_ = bytes;
  if (total % bytes != 0) {
    frames.warning_ = fmt::format(
        "{} bytes are left after frame {}, the last whole {}; is it cut short, or are size and "
        "format wrong?",
        total % bytes, frames.count_ - 1, frame);
  }
  return frames;
}

void PlainFrames::read(std::int64_t number, AVPacket& packet, Witness& witness) const {
  const fs::path& path = file_of(number);
  std::error_code error;
  const std::uintmax_t bytes = part_bytes_ ? *part_bytes_ : file_size(path, error);
  if (error || bytes > std::numeric_limits<int>::max()) {
    throw Error("{}: {}", path.filename().string(), error ? error.message() : "too large");
  }
  // An empty packet would end the stream. One of a byte merely fails to decode.
  ffmpeg::check(av_new_packet(&packet, std::max(static_cast<int>(bytes), 1)), "cannot be read");
  *packet.data = 0;
  packet.flags = AV_PKT_FLAG_KEY;

  std::ifstream file(path, std::ios::binary);
  file.seekg(static_cast<std::streamoff>(part_bytes_ ? number * bytes : 0));
  file.read(reinterpret_cast<char*>(packet.data), static_cast<std::streamsize>(bytes));
  const auto check = [&] { const WitnessedFile witnessed(path, witness); };
  if (bytes > 0) {
    files_.size() > 1 ? naming_file(path.filename(), check) : check();
  }
  if (!file) {
    throw Error("frame {} cannot be read from {}", number, path.filename().string());
  }
}

}  // namespace blitlens
