#include "core/race/race_run.hpp"

#include <algorithm>
#include <utility>

namespace blitlens {

void rank(std::vector<RaceRun> race_runs, RaceReport& report) {
  for (RaceRun& race_run : race_runs) {
    if (race_run.failure) {
      report.failures.push_back(*race_run.failure);
      continue;
    }
    Summary statistics = race_run.all_timings.summary();
    const TimeDistribution frame_time = statistics.whole.value_or(TimeDistribution{});
    std::optional<double> fps;
    if (race_run.playback_time > Duration::zero()) {  // a still picture is not played
      fps = static_cast<double>(race_run.playback_frames) / in_seconds(race_run.playback_time);
    }
    report.ranking.push_back({race_run.strategy, race_run.error.worst.levels, frame_time,
                              std::move(statistics), fps, std::move(race_run.sweep),
                              race_run.decoders});
    report.decoders = std::max(report.decoders, race_run.decoders);
  }
  std::ranges::sort(report.ranking, {},
                    [](const RaceResult& result) { return result.frame_time.median; });
}

}  // namespace blitlens
