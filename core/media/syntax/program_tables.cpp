#include "core/media/syntax/program_tables.hpp"

#include <algorithm>
#include <array>
#include <cstring>

#include "core/media/syntax/bit_reader.hpp"

extern "C" {
#include <libavutil/crc.h>
}

namespace blitlens {
namespace {

constexpr std::uint8_t pat_id = 0;
constexpr std::uint8_t pmt_id = 2;
constexpr std::size_t crc_bytes = 4;

/// The PAT or PMT that lies whole in this packet, without its checksum. Empty for anything else,
/// also for bytes that merely look like the start of a packet.
std::span<const std::uint8_t> table_in(std::span<const std::uint8_t> packet) {
  const bool starts_a_unit = (packet[1] & 0xC0U) == 0x40;
  const bool has_adaptation_field = (packet[3] & 0x20U) != 0;
  std::size_t start = has_adaptation_field ? 5 + packet[4] : 4;
  if (!starts_a_unit || start >= packet.size()) {
    return {};
  }
  start += 1 + packet[start];
  if (start + 3 > packet.size() || (packet[start] != pat_id && packet[start] != pmt_id) ||
      (packet[start + 1] & 0xCCU) != 0x80) {
    return {};
  }
  const std::size_t length = 3 + ((packet[start + 1] & 3U) << 8U) + packet[start + 2];
  constexpr std::size_t shortest = 16;
  if (length < shortest || start + length > packet.size() ||
      av_crc(av_crc_get_table(AV_CRC_32_IEEE), UINT32_MAX, &packet[start], length) != 0) {
    return {};
  }
  const bool is_current = (packet[start + 5] & 1U) != 0;
  return packet.subspan(start, is_current ? length - crc_bytes : 0);
}

bool is_video_entry(const std::pair<const unsigned, unsigned>& pid_and_type) {
  // MPEG-1, MPEG-2, MPEG-4, H.264, JPEG 2000, HEVC, VVC, AVS, Dirac and VC-1
  constexpr auto types = std::to_array<unsigned>({1, 2, 16, 27, 33, 36, 51, 66, 209, 234});
  return std::ranges::count(types, pid_and_type.second) > 0;
}

}  // namespace

std::optional<std::int64_t> ProgramTables::find_next_recording(std::span<const std::uint8_t> bytes,
                                                               std::int64_t offset) {
  constexpr int sync_byte = 0x47;
  for (std::size_t at = 0; at + packet_bytes <= bytes.size(); ++at) {
    const auto* sync = static_cast<const std::uint8_t*>(
        std::memchr(&bytes[at], sync_byte, bytes.size() + 1 - packet_bytes - at));
    if (sync == nullptr) {
      break;
    }
    at = sync - bytes.data();
    const std::span table = table_in(bytes.subspan(at, packet_bytes));
    if (table.empty()) {
      continue;
    }
    const std::int64_t here = offset + static_cast<std::int64_t>(at);
    if (table[0] == pat_id) {
      latest_pat_ = here;
    }
    if (table[0] == pat_id ? is_foreign_pat(table) : is_foreign_pmt(table)) {
      constexpr std::int64_t a_few_packets = 1024;
      return latest_pat_ <= here && here - latest_pat_ < a_few_packets ? latest_pat_ : here;
    }
  }
  return std::nullopt;
}

bool ProgramTables::is_foreign_pat(std::span<const std::uint8_t> section) {
  std::set<unsigned> numbers;
  for (BitReader entries(section.subspan(8)); entries.has(32); entries.skip(16)) {
    numbers.insert(entries.read(16));
  }
  numbers.erase(0);  // program 0 points to the network information table
  const bool is_whole_table = section[7] == 0;
  if (numbers.empty() || !is_whole_table) {
    return false;
  }
  if (first_pat_.empty()) {
    first_pat_ = numbers;
  }
  return std::ranges::none_of(numbers, [&](unsigned each) { return first_pat_.contains(each); });
}

bool ProgramTables::is_foreign_pmt(std::span<const std::uint8_t> section) {
  BitReader fields(section.subspan(3));
  const unsigned number = fields.read(16);
  Program now{.version = (fields.read(8) >> 1U) & 31U};
  fields.skip(36);
  fields.skip(std::size_t{8} * fields.read(12));
  while (fields.has(40)) {
    const unsigned type = fields.read(8);
    now.types[fields.read(16) & 0x1FFFU] = type;
    fields.skip(std::size_t{8} * (fields.read(16) & 0xFFFU));
  }
  if (std::ranges::none_of(now.types, is_video_entry)) {
    return false;
  }
  Program& first = programs_.try_emplace(number, now).first->second;
  first.has_been_revised = first.has_been_revised || now.version != first.version;
  if (programs_.size() > 1) {
    return false;  // splitting the file here would cut through the other programs' frames
  }
  // When a broadcaster changes the audio tracks, the table gets a new version and the video
  // continues. That is not a new recording.
  const bool keeps_a_video = std::ranges::any_of(now.types, [&](const auto& entry) {
    return is_video_entry(entry) && std::ranges::count(first.types, entry) > 0;
  });
  return !keeps_a_video || (!first.has_been_revised && now.types != first.types);
}

}  // namespace blitlens
