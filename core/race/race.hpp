#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <stop_token>
#include <string>
#include <string_view>
#include <vector>

#include "core/gl/context.hpp"
#include "core/race/race_report.hpp"
#include "core/source/decoder_choice.hpp"
#include "core/source/frame_cache.hpp"
#include "core/source/live/captured_frames.hpp"
#include "core/timing/trace.hpp"

namespace blitlens {

struct RaceSetup {
  static constexpr int default_frames = 90;
  static constexpr int max_frames = 100'000;

  Input file;
  /// The strategies to race, or empty for all that work. Any listed here must work. A null entry
  /// means the strategy that `auto` picks.
  std::vector<const Strategy*> strategies;
  FilterChain filters;
  bool overlap = true;
  DecoderChoice decoder = DecoderChoice::automatic;
  DeviceChoice devices;
  /// How many frames are timed for each strategy, both singly and in playback.
  int frames = default_frames;
  bool sweep = false;
  CacheSize cache_bytes;  ///< see `PlaybackRun::cache_bytes`
  /// The frames of a live source that is open already. If there are none and `file` is live, the
  /// race captures some.
  std::shared_ptr<const CapturedFrames> captured;
  Duration stall_timeout = std::chrono::seconds(10);  ///< for that; see StreamOptions
};

struct RaceHooks {
  /// Called before each step. `done` goes from 0 to 1.
  std::function<void(double done, const std::string& doing)> on_progress;
  std::stop_token stop;
  Trace* trace = nullptr;  ///< if not null, receives every timed frame
  /// Called once for each user's kernel that writes outside the picture.
  std::function<void(const std::string&)> on_warning;
  /// Called with the ranking so far, after each turn of the rounds.
  std::function<void(RaceReport)> on_standings;
};

/// Runs the strategies on the same frames and filters, in turns. Blocks the calling thread, and
/// uses a GL context of its own. Returns empty if it was stopped. Throws if the file cannot be
/// read, or a user's kernel times out.
std::optional<RaceReport> run_race(const gl::ContextFactory& make_context, const RaceSetup& setup,
                                   const RaceHooks& hooks = {});

}  // namespace blitlens
