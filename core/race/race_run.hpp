#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "core/race/race.hpp"
#include "core/race/verification.hpp"

namespace blitlens {

/// The measurements of one strategy, accumulated during a race.
struct RaceRun {
  const Strategy* strategy = nullptr;
  Statistics all_timings{RaceSetup::max_frames};
  Duration playback_time{};
  std::int64_t playback_frames = 0;
  int decoders = 1;
  Sweep sweep;
  PixelError error;
  std::optional<Failure> failure;
};

/// Adds each run to the report's ranking, fastest first, or to its failures.
void rank(std::vector<RaceRun> race_runs, RaceReport& report);

}  // namespace blitlens
