// Formats a race's report as plain text.
#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/race/race_report.hpp"
#include "core/timing/units.hpp"

namespace blitlens {
namespace {

std::string ranking_table(const RaceReport& report) {
  constexpr auto columns =
      "{:>2}  {:<16}{:>9}{:>8}{:>9}{:>11}{:>9}{:>8}{:>10}{:>11}{:>7}{:>8}{:>8}\n";
  std::string text = fmt::format(columns, "", "", "frame ms", "", "", "of which", "", "",
                                 "playback", "host bytes", "max", "rounds'", "paced");
  text += fmt::format(columns, "", "strategy", "median", "p95", "vs best", "transfer", "kernels",
                      "sync", "fps", "per frame", "error", "spread", "ms");
  for (int rank = 0; const RaceResult& result : report.ranking) {
    const TimeDistribution& time = result.frame_time;
    const Breakdown shares = result.statistics.breakdown.value_or(Breakdown{});
    text += fmt::format(
        columns, ++rank, result.strategy->id, milliseconds_text(time.median),
        milliseconds_text(time.p95),
        fmt::format("{:.1f}x", in_ms(time.median) / in_ms(report.ranking[0].frame_time.median)),
        milliseconds_text(shares.transfer), milliseconds_text(shares.kernel),
        milliseconds_text(shares.synchronisation),
        result.playback_fps ? rate_text(*result.playback_fps) : "-",
        bytes_text(result.statistics.host_bytes), result.max_error, spread_text(result),
        result.paced_frame_time ? milliseconds_text(result.paced_frame_time->median) : "-");
  }
  return text;
}

std::string sweep_table(const RaceReport& report) {
  std::string text =
      fmt::format("\nMedian frame ms by size, with no filters\n    {:<16}", "strategy");
  for (const Size size : sweep_sizes) {
    text += fmt::format("{:>10}", fmt::format("{}x{}", size.width, size.height));
  }
  text += fmt::format("{:>10}{:>8}  {}\n", "fixed ms", "ms/MP", "bandwidth takes over");
  for (const RaceResult& result : report.ranking) {
    text += fmt::format("    {:<16}", result.strategy->id);
    for (const Sweep::Point& point : result.sweep.points) {
      text += fmt::format("{:>10}", milliseconds_text(point.median));
    }
    for (std::size_t i = result.sweep.points.size(); i < sweep_sizes.size(); ++i) {
      text += fmt::format("{:>10}", "-");
    }
    const Sweep::Line line = result.sweep.fit();
    text += fmt::format("{:>10.3f}{:>8.3f}  {}\n", line.fixed_ms, line.ms_per_megapixel,
                        crossover_text(line));
    if (!result.sweep.why_cut_short.empty()) {
      text += fmt::format("{:<20}cut short {}\n", "", result.sweep.why_cut_short);
    }
  }
  return text;
}

std::string decoding_text(const RaceReport& report) {
  if (!report.decoder.is_nvdec) {
    return "in software";
  }
  const std::string text =
      report.decoders > 1 ? fmt::format("on up to {} NVDEC decoders", report.decoders) : "on NVDEC";
  return report.parallel_failure.empty()
             ? text
             : fmt::format("{} (fell back to one decoder: {})", text, report.parallel_failure);
}

}  // namespace

std::vector<std::string> heading_of(const RaceReport& report) {
  const Size size = report.format.size;
  std::string filters = chain_text(report.filters);
  if (std::ranges::count(report.filters, nullptr, &Filter::kind) > 0) {
    filters += " (a kernel's own pixels are not checked)";
  }
  const std::string decoding =
      report.captured_frames > 0
          ? fmt::format("from {} captured frame{}, so playback includes no decoding",
                        report.captured_frames, report.captured_frames > 1 ? "s" : "")
          : decoding_text(report);
  return {fmt::format("{}: {}x{} {}, {} {}", report.name, size.width, size.height,
                      describe(report.format.pixel), report.info.codec, decoding),
          fmt::format("{} frames each in {} rounds, overlap {}, {}", report.frames, report.rounds,
                      report.overlap ? "on" : "off", filters.empty() ? "no filters" : filters),
          fmt::format("{}, OpenGL {}", report.system.fact("gl", "renderer"),
                      report.system.fact("gl", "version"))};
}

std::string crossover_text(const Sweep::Line& line) {
  const std::optional<Size> size = line.crossover();
  if (!size || size->area() > sweep_sizes.back().area()) {
    return fmt::format("above {}x{}", sweep_sizes.back().width, sweep_sizes.back().height);
  }
  if (size->area() < sweep_sizes.front().area()) {
    return fmt::format("below {}x{}", sweep_sizes.front().width, sweep_sizes.front().height);
  }
  return fmt::format("at about {}x{}", size->width, size->height);
}

std::string to_text(const RaceReport& report) {
  std::string text =
      fmt::format("{}\n\n{}", fmt::join(heading_of(report), "\n"), ranking_table(report));
  for (const Failure& failure : report.failures) {
    text += fmt::format("    {:<16}FAILED: {}\n", failure.strategy->id, failure.reason);
  }
  for (const auto& [strategy, refusal] : report.unavailable) {
    text += fmt::format("    {:<16}unavailable: {}\n", strategy->id,
                        refusal.value_or(Refusal{}).reason);
  }
  if (report.has_sweep()) {
    text += sweep_table(report);
  }
  return fmt::format("{}\n{}\n", text, conclusion_of(report).sentence);
}

}  // namespace blitlens
