#include "core/media/syntax/exr_header.hpp"

#include <algorithm>
#include <array>
#include <cstring>

#include "core/base/error.hpp"

extern "C" {
#include <libavutil/intreadwrite.h>
}

namespace blitlens {
namespace {

/// What follows a channel's name: its type, flags, and sampling across and down.
constexpr std::size_t exr_channel_bytes = 16;

[[noreturn]] void reject_exr_header() {
  throw Error("its OpenEXR header is damaged or cut short");
}

/// Reads a header's fields in order. Throws at the end of the file.
struct ExrFields {
  const FileBytes* file = nullptr;
  std::int64_t at = 0;

  std::string text() {
    const std::vector<std::uint8_t> bytes = file->bytes_at(at, 256);
    const auto end = std::ranges::find(bytes, 0);
    if (end == bytes.end()) {
      reject_exr_header();
    }
    at += end - bytes.begin() + 1;
    return {bytes.begin(), end};
  }

  std::uint32_t number(std::size_t length = 4) {
    std::array<std::uint8_t, 4> bytes{};
    if (file->read(at, std::span(bytes).first(length)) != static_cast<std::int64_t>(length)) {
      reject_exr_header();
    }
    at += static_cast<std::int64_t>(length);
    return AV_RL32(bytes.data());
  }
};

void read_exr_channels(ExrFields fields, std::int64_t end, ExrHeader& header) {
  header.list_start = fields.at;
  header.channels.clear();
  for (std::string name = fields.text(); !name.empty(); name = fields.text()) {
    const std::uint32_t type = fields.number();
    fields.number();  // the flags
    const std::array sampling{fields.number(), fields.number()};
    if (type > 2 || fields.at > end) {
      reject_exr_header();
    }
    header.channels.push_back(
        {name, static_cast<ExrChannel::Type>(type), sampling[0] != 1 || sampling[1] != 1});
  }
  if (fields.at != end) {
    reject_exr_header();
  }
}

Size read_exr_window(ExrFields fields) {
  const std::array box{fields.number(), fields.number(), fields.number(), fields.number()};
  const auto length = [](std::uint32_t first, std::uint32_t last) {
    return static_cast<int>(std::min(last - first, 1U << 30U)) + 1;
  };
  return {length(box[0], box[2]), length(box[1], box[3])};
}

/// Reads one part's attributes. False if it has none, which ends a list of parts.
bool read_exr_part(ExrFields& fields, ExrHeader& header) {
  const std::int64_t start = fields.at;
  for (std::string name = fields.text(); !name.empty(); name = fields.text()) {
    fields.text();  // the type
    const std::int64_t length = fields.number();
    if (name == "channels") {
      read_exr_channels(fields, fields.at + length, header);
    } else if (name == "displayWindow") {
      header.size = read_exr_window(fields);
    } else if (name == "compression") {
      header.compression = static_cast<int>(ExrFields(fields).number(1));
    }
    fields.at += length;
  }
  return fields.at > start + 1;
}

/// Where the table of the blocks' offsets ends, which is where the first block begins.
std::size_t end_of_exr_table(std::span<const std::uint8_t> file, std::size_t start) {
  std::size_t end = file.size();
  for (std::size_t at = start; at + 8 <= end; at += 8) {
    const std::uint64_t offset = AV_RL64(&file[at]);
    if (offset == 0 && at == start) {
      break;  // the table was never filled in, and FFmpeg looks for the blocks right after it
    }
    end = offset > at ? std::min<std::size_t>(end, offset) : end;
  }
  return end;
}

}  // namespace

std::optional<ExrHeader> ExrHeader::of(const FileBytes& file) {
  if (!std::ranges::equal(file.bytes_at(0, 4), std::string_view("v/1\1"))) {
    return std::nullopt;
  }
  ExrFields fields{&file, 4};
  const std::uint32_t flags = fields.number();
  ExrHeader header{.is_deep = (flags & 0x800U) != 0};
  read_exr_part(fields, header);
  const bool has_parts = (flags & 0x1000U) != 0;
  for (ExrHeader other; has_parts && read_exr_part(fields, other);) {
    ++header.parts;
  }
  if (header.channels.empty() || header.size.area() == 0) {
    reject_exr_header();
  }
  header.end = fields.at;
  return header;
}

void ExrHeader::relabel(std::span<std::uint8_t> file, std::string_view letters,
                        std::span<const ExrChannel::Type> types) const {
  const auto start = static_cast<std::size_t>(list_start);
  std::size_t from = start;
  std::size_t to = start;
  for (std::size_t i = 0; i < channels.size(); ++i) {
    from += channels[i].name.size() + 1;
    file[to++] = static_cast<std::uint8_t>(letters.at(i));
    file[to++] = 0;
    std::memmove(&file[to], &file[from], exr_channel_bytes);
    file[to] = static_cast<std::uint8_t>(types[i]);
    from += exr_channel_bytes;
    to += exr_channel_bytes;
  }
  AV_WL32(&file[start - 4], static_cast<std::uint32_t>(to + 1 - start));
  // Offsets count from the file's start, so the blocks stay, and shorter names leave a gap.
  const std::size_t table_end = end_of_exr_table(file, static_cast<std::size_t>(end));
  std::memmove(&file[to], &file[from], table_end - from);
}

}  // namespace blitlens
