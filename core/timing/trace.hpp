#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "core/base/save_file.hpp"
#include "core/timing/ledger.hpp"

namespace blitlens {

/// Presets and much else end in .json too, so only its contents make a file a trace.
inline constexpr FileKind trace_file{.title = "a trace",
                                     .extension = ".json",
                                     .naming = FileKind::Naming::extension,
                                     .signature = R"({"traceEvents":)",
                                     .needs_signature = true};

/// Ledgers on one timeline, in Chrome's trace format, which Perfetto opens. Each strategy is a
/// process there, and each thread, stream or queue a track.
class Trace {
 public:
  // Names are in static storage.
  void add(std::string_view strategy, const Ledger& ledger);
  void add_phase(std::string_view strategy, std::string_view name, Clock::time_point start,
                 Clock::time_point end);

  std::string to_json() const;

 private:
  enum class Track : std::uint8_t { phases, decoder, pipeline, upload, kernels, download, gl };
  struct Slice {
    Stage stage;
    Clock::time_point start;
    Duration length{};
    std::int64_t frame = 0;
  };

  static Track device_track(const Stage& stage);

  Clock::time_point origin_ = Clock::now();
  std::map<std::string_view, std::map<Track, std::vector<Slice>>> slices_;
};

}  // namespace blitlens
