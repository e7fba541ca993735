#include "core/diagnose/entrant.hpp"

#include <algorithm>
#include <utility>

namespace blitlens {

void rank(std::vector<Entrant> entrants, RaceReport& report) {
  for (Entrant& entrant : entrants) {
    if (entrant.failure) {
      report.failures.push_back(*entrant.failure);
      continue;
    }
    Summary figures = entrant.ledgers.summary();
    const Spread frame_time = figures.whole.value_or(Spread{});
    std::optional<double> fps;
    if (entrant.playback_time > Duration::zero()) {  // a still picture is not played
      fps = static_cast<double>(entrant.playback_frames) / in_seconds(entrant.playback_time);
    }
    report.ranking.push_back({entrant.strategy, entrant.error.worst.levels, frame_time,
                              std::move(figures), fps, std::move(entrant.sweep), entrant.decoders});
    report.decoders = std::max(report.decoders, entrant.decoders);
  }
  std::ranges::sort(report.ranking, {},
                    [](const Finisher& finisher) { return finisher.frame_time.median; });
}

}  // namespace blitlens
