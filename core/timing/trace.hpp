#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "core/base/save_file.hpp"
#include "core/timing/frame_timings.hpp"

namespace blitlens {

/// Presets and many other files also end in .json, so a trace is recognised only by its contents.
inline constexpr FileKind trace_file{.title = "a trace",
                                     .extension = ".json",
                                     .naming = FileKind::Naming::extension,
                                     .signature = R"({"traceEvents":)",
                                     .needs_signature = true};

/// Collects frame timings on one timeline, in Chrome's trace format, which Perfetto opens. Each
/// strategy appears as a process, and each thread, stream or queue as a track.
class Trace {
 public:
  // `strategy` and `name` are not copied, so they must be in static storage.
  void add(std::string_view strategy, const FrameTimings& timings);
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
