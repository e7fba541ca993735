#include <algorithm>
#include <map>
#include <string_view>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/doctor/json.hpp"
#include "core/race/race_report.hpp"

namespace blitlens {
namespace {

/// The columns are a released format: add new ones only at the end.
constexpr auto csv_columns = std::to_array<std::string_view>({"schema",
                                                              "rank",
                                                              "strategy",
                                                              "status",
                                                              "frame_ms_median",
                                                              "frame_ms_p95",
                                                              "transfer_ms",
                                                              "kernel_ms",
                                                              "synchronisation_ms",
                                                              "playback_fps",
                                                              "host_bytes_per_frame",
                                                              "max_error",
                                                              "fixed_ms",
                                                              "ms_per_megapixel",
                                                              "reason",
                                                              "file",
                                                              "width",
                                                              "height",
                                                              "decoder",
                                                              "filters",
                                                              "overlap",
                                                              "blitlens",
                                                              "gl_renderer",
                                                              "gl_version",
                                                              "cuda_runtime",
                                                              "opencl_device",
                                                              "opencl_driver",
                                                              "opencv",
                                                              "ffmpeg",
                                                              "round_ms_min",
                                                              "round_ms_max",
                                                              "among_fastest",
                                                              "paced_frame_ms_median",
                                                              "conclusion"});

/// A row's cells, by column name.
using Cells = std::map<std::string_view, std::string>;

/// Quotes text for CSV. Text that a spreadsheet would run as a formula gets a leading apostrophe.
std::string text_cell(std::string_view text) {
  std::string cell = text.find_first_of("=+-@\t\r") == 0 ? "\"'" : "\"";
  for (const char c : text) {
    cell.append(c == '"' ? 2 : 1, c);
  }
  return cell + '"';
}

std::string number_cell(double value) {
  return fmt::format("{:.4f}", value);
}

Cells cells_of_race(const RaceReport& report) {
  const auto fact = [&](std::string_view component, std::string_view key) {
    return text_cell(report.system.fact(component, key));
  };
  return {{"schema", std::to_string(json_schema)},
          {"file", text_cell(report.name)},
          {"width", std::to_string(report.format.size.width)},
          {"height", std::to_string(report.format.size.height)},
          {"decoder", report.decoder.is_nvdec ? "nvdec" : "software"},
          {"filters", text_cell(chain_text(report.filters))},
          {"overlap", report.overlap ? "on" : "off"},
          {"blitlens", BLITLENS_VERSION},
          {"gl_renderer", fact("gl", "renderer")},
          {"gl_version", fact("gl", "version")},
          {"cuda_runtime", fact("cuda", "runtime")},
          {"opencl_device", fact("opencl", "device")},
          {"opencl_driver", fact("opencl", "driver")},
          {"opencv", fact("cpu", "opencv")},
          {"ffmpeg", fact("ffmpeg", "version")},
          {"conclusion", text_cell(conclusion_of(report).sentence)}};
}

Cells cells_of_result(const RaceResult& result, std::size_t rank, bool is_contender) {
  const Breakdown shares = result.statistics.breakdown.value_or(Breakdown{});
  Cells cells{{"rank", std::to_string(rank)},
              {"frame_ms_median", number_cell(in_ms(result.frame_time.median))},
              {"frame_ms_p95", number_cell(in_ms(result.frame_time.p95))},
              {"transfer_ms", number_cell(in_ms(shares.transfer))},
              {"kernel_ms", number_cell(in_ms(shares.kernel))},
              {"synchronisation_ms", number_cell(in_ms(shares.synchronisation))},
              {"playback_fps", result.playback_fps ? number_cell(*result.playback_fps) : ""},
              {"host_bytes_per_frame", std::to_string(result.statistics.host_bytes)},
              {"max_error", std::to_string(result.max_error)},
              {"among_fastest", is_contender ? "yes" : "no"}};
  if (!result.rounds.empty()) {
    cells["round_ms_min"] = number_cell(in_ms(std::ranges::min(result.rounds)));
    cells["round_ms_max"] = number_cell(in_ms(std::ranges::max(result.rounds)));
  }
  if (result.paced_frame_time) {
    cells["paced_frame_ms_median"] = number_cell(in_ms(result.paced_frame_time->median));
  }
  if (!result.sweep.points.empty()) {
    const Sweep::Line line = result.sweep.fit();
    cells["fixed_ms"] = number_cell(line.fixed_ms);
    cells["ms_per_megapixel"] = number_cell(line.ms_per_megapixel);
  }
  return cells;
}

}  // namespace

std::string to_csv(const RaceReport& report) {
  std::string text = fmt::format("{}\r\n", fmt::join(csv_columns, ","));
  const auto add_row = [&](const Strategy* strategy, const char* status, Cells cells) {
    cells.merge(cells_of_race(report));
    cells["strategy"] = strategy->id;
    cells["status"] = status;
    for (const std::string_view column : csv_columns) {
      text += cells[column] + (column == csv_columns.back() ? "\r\n" : ",");
    }
  };
  const std::size_t contenders = conclusion_of(report).contenders;
  for (std::size_t rank = 0; const RaceResult& result : report.ranking) {
    ++rank;
    add_row(result.strategy, "verified", cells_of_result(result, rank, rank <= contenders));
  }
  for (const auto& [strategy, max_error, reason] : report.failures) {
    add_row(strategy, "failed",
            {{"max_error", max_error ? std::to_string(*max_error) : ""},
             {"reason", text_cell(reason)}});
  }
  for (const auto& [strategy, refusal] : report.unavailable) {
    add_row(strategy, "unavailable", {{"reason", text_cell(refusal.value_or(Refusal{}).reason)}});
  }
  return text;
}

}  // namespace blitlens
