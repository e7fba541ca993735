#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "core/race/race.hpp"
#include "core/race/verification.hpp"

namespace blitlens {

/// A strategy while it races.
struct RaceRun {
  const Strategy* strategy = nullptr;
  Statistics all_timings{RaceSetup::most_frames};
  Duration playback_time{};
  std::int64_t playback_frames = 0;
  int decoders = 1;
  Sweep sweep;
  PixelError error;
  std::optional<Failure> failure;
};

/// Enters each in the report's ranking, fastest first, or among its failures.
void rank(std::vector<RaceRun> race_runs, RaceReport& report);

}  // namespace blitlens
