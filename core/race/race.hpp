#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <stop_token>
#include <string>
#include <string_view>
#include <vector>

#include "core/gl/context.hpp"
#include "core/race/race_report.hpp"
#include "core/source/decoder_choice.hpp"
#include "core/source/frame_cache.hpp"
#include "core/timing/trace.hpp"

namespace blitlens {

struct RaceSetup {
  static constexpr int default_frames = 90;
  static constexpr int most_frames = 100'000;

  Input file;
  /// Empty for all that work. Those named must work, and null is the one that `auto` picks.
  std::vector<const Strategy*> strategies;
  FilterChain filters;
  bool overlap = true;
  DecoderChoice decoder = DecoderChoice::automatic;
  DeviceChoice devices;
  int frames = default_frames;  ///< timed for each strategy, once singly and once in playback
  bool sweep = false;
  std::size_t cache_bytes = default_cache_bytes;  ///< as PlaybackRun's
};

struct RaceHooks {
  /// `done` goes from 0 to 1.
  std::function<void(double done, const std::string& doing)> on_progress;
  std::stop_token stop;
  Trace* trace = nullptr;  ///< gets every timed frame
  /// Hears once of each user's kernel that writes outside the picture.
  std::function<void(const std::string&)> on_warning;
};

/// Runs the strategies on the same frames and filters, in turns, on the calling thread and in a
/// context of its own. Empty if it was stopped. Throws if the file cannot be read, or a user's
/// kernel times out.
std::optional<RaceReport> run_race(const gl::ContextFactory& make_context, const RaceSetup& setup,
                                   const RaceHooks& hooks = {});

}  // namespace blitlens
