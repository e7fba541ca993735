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
  std::vector<Duration> rounds;  ///< each round's median frame time
  std::optional<TimeDistribution> paced_frame_time;
  Duration playback_time{};
  std::int64_t playback_frames = 0;
  int decoders = 1;
  Sweep sweep;
  PixelError error;
  std::optional<Failure> failure;
};

/// `report` with each run in its ranking, fastest first, or in its failures. A run that has not had
/// its first turn is left out.
RaceReport ranked(RaceReport report, const std::vector<RaceRun>& race_runs);

}  // namespace blitlens
