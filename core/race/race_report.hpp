#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/doctor/system.hpp"
#include "core/filters/filter.hpp"
#include "core/media/index/frame_reader.hpp"
#include "core/race/sweep.hpp"
#include "core/render/strategy.hpp"
#include "core/source/frame_cache.hpp"
#include "core/timing/statistics.hpp"

namespace blitlens {

/// A strategy that ran, and gave the right pixels.
struct RaceResult {
  const Strategy* strategy = nullptr;
  int max_error = 0;
  TimeDistribution frame_time;         ///< the wall-clock time of frames rendered one at a time
  Summary statistics;                  ///< the stage timings of those frames
  std::optional<double> playback_fps;  ///< none for a still picture
  Sweep sweep;                         ///< has no points unless a sweep was asked for
  int decoders = 1;                    ///< the most decoders that ran at once during playback
  std::vector<Duration> rounds;        ///< each round's median frame time
  /// The frame time in paced playback, as the viewer's overlay measures it. None for a still
  /// picture.
  std::optional<TimeDistribution> paced_frame_time;

  /// The slowest round's time divided by the fastest's. None with fewer than two rounds.
  std::optional<double> spread() const;
};

/// A strategy that passed its test pattern, and then gave wrong pixels or an error.
struct Failure {
  const Strategy* strategy = nullptr;
  std::optional<int> max_error;
  std::string reason;
};

struct RaceReport {
  System system;
  MediaInfo info;
  std::string name;  ///< the file's name, as the report shows it
  PictureFormat format;
  DecoderReport decoder;
  /// How many frames the race captured from a live source. Playing those includes no decoding.
  int captured_frames = 0;
  int decoders = 1;              ///< the highest `decoders` in the ranking
  std::string parallel_failure;  ///< why parallel decoding fell back to one decoder, if it did
  FilterChain filters;
  bool overlap = true;
  int frames = 0;
  int rounds = 0;
  CacheSize cache_bytes;

  std::vector<RaceResult> ranking;  ///< fastest first, by median frame time
  std::vector<Failure> failures;
  std::vector<ProbeResult> unavailable;

  bool has_sweep() const { return !ranking.empty() && !ranking.front().sweep.points.empty(); }
};

/// Who won a race.
struct RaceConclusion {
  /// How many of the ranking's first results may be the fastest. With more than one, the race is
  /// too close to call.
  std::size_t contenders = 0;
  std::string sentence;

  bool is_too_close() const { return contenders > 1; }
};

/// Calls a strategy slower than the first only if the gap exceeds what their times varied between
/// rounds.
RaceConclusion conclusion_of(const RaceReport& report);
/// A result's spread, such as "4%", or "-" if it has none.
std::string spread_text(const RaceResult& result);

/// Three lines: what was raced, how, and on what.
std::vector<std::string> heading_of(const RaceReport& report);
/// The size at which bandwidth overtakes the fixed cost, in words, such as "at about 1280x720".
std::string crossover_text(const Sweep::Line& line);

std::string to_text(const RaceReport& report);
std::string to_json(const RaceReport& report);
/// CSV according to RFC 4180, with one row for each strategy.
std::string to_csv(const RaceReport& report);

}  // namespace blitlens
