#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "core/doctor/doctor.hpp"
#include "core/timing/statistics.hpp"

namespace blitlens {

/// What is known of a run.
struct RunStatistics {
  const Strategy* strategy = nullptr;
  bool overlap = true;
  bool nvdec_is_turned_off = false;  ///< by the user, on a machine that has it
  Summary pipeline;

  // Decoding and the display limit only a run that plays.
  bool is_playing = false;
  int decoders = 1;
  Duration frame_interval{};
  Duration draw{};
  double skipped_share = 0;  ///< of the recent frames, those that never reached the screen
};

struct Bottleneck {
  enum class Kind : std::uint8_t { decode, transfer, kernel, synchronisation, display };

  Kind kind = Kind::decode;
  std::string sentence;  ///< what limits the run, and what to try
};

/// It suggests only strategies that work on `machine`. Empty until a whole frame has been timed.
std::optional<Bottleneck> find_bottleneck(const RunStatistics& run, const Diagnosis& machine);

}  // namespace blitlens
