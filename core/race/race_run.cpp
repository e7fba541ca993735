#include "core/race/race_run.hpp"

#include <algorithm>
#include <utility>

namespace blitlens {

RaceReport ranked(RaceReport report, const std::vector<RaceRun>& race_runs) {
  for (const RaceRun& race_run : race_runs) {
    if (race_run.failure) {
      report.failures.push_back(*race_run.failure);
      continue;
    }
    if (race_run.rounds.empty()) {
      continue;
    }
    Summary statistics = race_run.all_timings.summary();
    const TimeDistribution frame_time = statistics.frame_time.value_or(TimeDistribution{});
    report.system.links.include(statistics.stages);
    std::optional<double> fps;
    if (race_run.playback_time > Duration::zero()) {  // a still picture is not played
      fps = static_cast<double>(race_run.playback_frames) / in_seconds(race_run.playback_time);
    }
    report.ranking.push_back({race_run.strategy, race_run.error.worst.levels, frame_time,
                              std::move(statistics), fps, race_run.sweep, race_run.decoders,
                              race_run.rounds, race_run.paced_frame_time});
    report.decoders = std::max(report.decoders, race_run.decoders);
  }
  std::ranges::sort(report.ranking, {},
                    [](const RaceResult& result) { return result.frame_time.median; });
  return report;
}

}  // namespace blitlens
