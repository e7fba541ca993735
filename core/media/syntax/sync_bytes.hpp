#pragma once

#include <cstdint>
#include <span>

#include "core/media/syntax/program_tables.hpp"

namespace blitlens {

/// Whether the bytes have a transport stream's sync byte wherever a packet would begin. FFmpeg
/// needs eleven packets to be sure, and mistakes fewer for a program stream.
inline bool has_sync_bytes(std::span<const std::uint8_t> bytes) {
  constexpr std::uint8_t sync_byte = 0x47;
  for (std::size_t at = 0; at < bytes.size(); at += ProgramTables::packet_bytes) {
    if (bytes[at] != sync_byte) {
      return false;
    }
  }
  return true;
}

}  // namespace blitlens
