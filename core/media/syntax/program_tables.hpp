#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <span>

namespace blitlens {

/// Watches a transport stream's PAT and PMTs for the point where another recording begins, with
/// different PIDs or codecs. FFmpeg would list the new streams beside the first recording's, or
/// decode them with the first recording's codecs.
class ProgramTables {
 public:
  static constexpr std::size_t packet_bytes = 188;

  /// Looks at each whole packet in `bytes`, which lie at `offset` in the file. The first call must
  /// be for the start of the recording. Returns the offset where another begins, if it finds that.
  std::optional<std::int64_t> find_next_recording(std::span<const std::uint8_t> bytes,
                                                  std::int64_t offset);

 private:
  struct Program {
    unsigned version = 0;
    std::map<unsigned, unsigned> types;  // stream types, by PID
    bool has_been_revised = false;
  };

  bool is_foreign_pat(std::span<const std::uint8_t> section);
  bool is_foreign_pmt(std::span<const std::uint8_t> section);

  std::set<unsigned> first_pat_;          // the program numbers in the first PAT
  std::map<unsigned, Program> programs_;  // by program number, from the first PMT with video
  std::int64_t latest_pat_ = -1;          // the byte offset of the latest PAT
};

}  // namespace blitlens
