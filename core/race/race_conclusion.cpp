// Decides whether a race has a winner.
#include <algorithm>
#include <span>

#include <fmt/format.h>

#include "core/race/race_report.hpp"
#include "core/timing/units.hpp"

namespace blitlens {
namespace {

/// The rounds of one race share their memory's placement and the GPU's clocks, so they can agree
/// more closely than two races do. A gap up to this ratio never decides a race.
constexpr double smallest_decisive_gap = 1.05;

double gap_between(const RaceResult& first, const RaceResult& other) {
  return in_ms(other.frame_time.median) / in_ms(first.frame_time.median);
}

bool is_within_spread(const RaceResult& first, const RaceResult& other) {
  return gap_between(first, other) <= first.spread().value_or(1) * other.spread().value_or(1);
}

bool is_clearly_slower(const RaceResult& first, const RaceResult& other) {
  return first.spread() && !is_within_spread(first, other) &&
         gap_between(first, other) > smallest_decisive_gap;
}

std::string gap_text(const RaceResult& first, const RaceResult& other) {
  const double gap = gap_between(first, other);
  return gap < 1.5 ? fmt::format("{} takes {} longer.", other.strategy->id, percent_text(gap - 1))
                   : fmt::format("{} takes {:.1f} times as long.", other.strategy->id, gap);
}

std::string tie_text(std::span<const RaceResult> contenders) {
  std::string names;
  for (const RaceResult& result : contenders) {
    if (!names.empty()) {
      names += &result == &contenders.back() ? " and " : ", ";
    }
    names += result.strategy->id;
  }
  return fmt::format("Too close to call: {} take {} to {} ms a frame, and that gap is {}.", names,
                     milliseconds_text(contenders.front().frame_time.median),
                     milliseconds_text(contenders.back().frame_time.median),
                     is_within_spread(contenders.front(), contenders.back())
                         ? "within the spread between rounds"
                         : "too small to repeat reliably");
}

}  // namespace

std::optional<double> RaceResult::spread() const {
  if (rounds.size() < 2) {
    return std::nullopt;
  }
  const auto [fastest, slowest] = std::ranges::minmax(rounds);
  return in_ms(slowest) / in_ms(fastest);
}

std::string spread_text(const RaceResult& result) {
  const std::optional<double> spread = result.spread();
  return spread ? percent_text(*spread - 1) : "-";
}

RaceConclusion conclusion_of(const RaceReport& report) {
  const std::span<const RaceResult> ranking = report.ranking;
  if (ranking.empty()) {
    return {0, "No strategy finished the race."};
  }
  const RaceResult& first = ranking.front();
  const std::string_view id = first.strategy->id;
  const std::string time = milliseconds_text(first.frame_time.median);
  if (ranking.size() == 1) {
    return {1, fmt::format("Only {} finished the race, at {} ms a frame.", id, time)};
  }
  // A strategy that ranks above a contender is one too, however steady its own rounds were.
  std::size_t contenders = ranking.size();
  while (contenders > 1 && is_clearly_slower(first, ranking[contenders - 1])) {
    --contenders;
  }
  if (!first.spread()) {
    return {contenders, fmt::format("Too close to call from one round, in which {} led at {} ms a "
                                    "frame. Race more frames.",
                                    id, time)};
  }
  std::string sentence = contenders > 1
                             ? tie_text(ranking.first(contenders))
                             : fmt::format("{} is the fastest, at {} ms a frame.", id, time);
  if (contenders < ranking.size()) {
    sentence += ' ' + gap_text(first, ranking[contenders]);
  }
  return {contenders, sentence};
}

}  // namespace blitlens
