#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "core/doctor/doctor.hpp"
#include "core/timing/statistics.hpp"

namespace blitlens {

/// The settings and measurements from which a run's bottleneck is found.
struct RunStatistics {
  const Strategy* strategy = nullptr;
  bool overlap = true;
  bool nvdec_is_turned_off = false;  ///< NVDEC would decode the file, but the user turned it off
  bool is_uncompressed = false;      ///< decoding is only reading the file
  Summary pipeline;

  // Decoding and the display can limit a run only during playback.
  bool is_playing = false;
  int decoders = 1;
  Duration frame_interval{};
  Duration draw{};
  double skipped_fraction = 0;  ///< the share of recent frames that never reached the screen
};

struct Bottleneck {
  enum class Kind : std::uint8_t { decode, transfer, kernel, synchronisation, display };

  Kind kind = Kind::decode;
  std::string sentence;  ///< what limits the run, and what to try
};

/// Finds what limits a run. It names only causes that apply to the run, and suggests only changes
/// that shorten the stage in question and work on `machine`. Empty until a whole frame has been
/// timed.
std::optional<Bottleneck> find_bottleneck(const RunStatistics& run, const Diagnosis& machine);

}  // namespace blitlens
