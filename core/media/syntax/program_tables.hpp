#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <span>

namespace blitlens {

/// Watches a transport stream's PAT and PMTs for the place where another recording begins, with
/// other PIDs or codecs. FFmpeg would list its streams beside the first one's, or take its codec
/// for theirs.
class ProgramTables {
 public:
  static constexpr std::size_t packet_bytes = 188;

  /// Looks at each whole packet in `bytes`, which lie at `offset` in the file. The first call must
  /// be for the start of the recording. Returns the offset where another begins, if it finds that.
  std::optional<std::int64_t> find_joint(std::span<const std::uint8_t> bytes, std::int64_t offset);

 private:
  struct Program {
    unsigned version = 0;
    std::map<unsigned, unsigned> types;  // by PID
    bool has_been_revised = false;
  };

  bool is_foreign_pat(std::span<const std::uint8_t> section);
  bool is_foreign_pmt(std::span<const std::uint8_t> section);

  std::set<unsigned> first_pat_;          // its program numbers
  std::map<unsigned, Program> programs_;  // each by its first PMT that has video
  std::int64_t latest_pat_ = -1;          // its offset
};

}  // namespace blitlens
