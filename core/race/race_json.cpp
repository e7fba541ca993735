#include "core/doctor/json.hpp"
#include "core/race/race_report.hpp"

namespace blitlens {
namespace {

Json json_of_distribution(const std::optional<TimeDistribution>& times) {
  return times ? Json{{"median", in_ms(times->median)}, {"p95", in_ms(times->p95)}} : Json();
}

Json json_of_stage(const StageSummary& summary, const Links& links) {
  const Stage& stage = summary.stage;
  Json json{{"name", stage.name},
            {"kind", name(stage.kind)},
            {"bytes", stage.bytes},
            {"cpu_ms", json_of_distribution(summary.cpu)},
            {"gpu_ms", json_of_distribution(summary.gpu)}};
  if (stage.kind == StageKind::copy) {
    json.update({{"from", name(stage.from)},
                 {"to", name(stage.to)},
                 {"gb_s", or_null(summary.gigabytes_per_second())}});
  }
  if (const std::optional<LinkUse> use = links.use_by(summary)) {
    json.update({{"of_pinned", use->of_peak()}, {"of_pcie", or_null(use->of_pcie())}});
  }
  return json;
}

Json json_of_sweep(const Sweep& sweep) {
  const Sweep::Line line = sweep.fit();
  const std::optional<Size> crossover = line.crossover();
  Json json{{"fixed_ms", line.fixed_ms},
            {"ms_per_megapixel", line.ms_per_megapixel},
            {"crossover_pixels", crossover ? Json(crossover->area()) : Json()}};
  if (!sweep.why_cut_short.empty()) {
    json["cut_short"] = sweep.why_cut_short;
  }
  for (const auto& [size, median] : sweep.points) {
    json["sizes"].push_back(
        {{"width", size.width}, {"height", size.height}, {"median_ms", in_ms(median)}});
  }
  return json;
}

Json json_of_result(const RaceResult& result, std::size_t rank, bool is_contender,
                    const Links& links) {
  const Breakdown shares = result.statistics.breakdown.value_or(Breakdown{});
  Json json{{"id", result.strategy->id},
            {"available", true},
            {"verified", true},
            {"max_error", result.max_error},
            {"rank", rank},
            {"among_fastest", is_contender},
            {"frame_ms", json_of_distribution(result.frame_time)},
            {"round_ms", Json::array()},
            {"paced_frame_ms", json_of_distribution(result.paced_frame_time)},
            {"playback_fps", or_null(result.playback_fps)},
            {"decoders", result.decoders},
            {"host_bytes_per_frame", result.statistics.host_bytes},
            {"breakdown_ms",
             {{"transfer", in_ms(shares.transfer)},
              {"kernel", in_ms(shares.kernel)},
              {"synchronisation", in_ms(shares.synchronisation)}}}};
  for (const Duration median : result.rounds) {
    json["round_ms"].push_back(in_ms(median));
  }
  for (const StageSummary& stage : result.statistics.stages) {
    json["stages"].push_back(json_of_stage(stage, links));
  }
  if (!result.sweep.points.empty()) {
    json["sweep"] = json_of_sweep(result.sweep);
  }
  return json;
}

Json json_of_source(const RaceReport& report) {
  Json json{{"decoder", report.decoder.is_nvdec ? "nvdec" : "software"},
            {"decoders", report.decoders},
            {"file", report.name},
            {"codec", report.info.codec},
            {"width", report.format.size.width},
            {"height", report.format.size.height},
            {"format", describe(report.format.pixel)}};
  if (!report.decoder.is_nvdec) {
    json["decoder_reason"] = report.decoder.why_not_nvdec;
  }
  if (report.captured_frames > 0) {
    json["captured_frames"] = report.captured_frames;
  }
  if (!report.parallel_failure.empty()) {
    json["decoders_reason"] = report.parallel_failure;
  }
  return json;
}

}  // namespace

std::string to_json(const RaceReport& report) {
  Json filters = Json::array();
  Json unchecked = Json::array();
  for (const Filter& filter : report.filters) {
    filters.push_back(filter.spec());
    if (filter.kernel()) {
      unchecked.push_back(filter.spec());
    }
  }
  Json entries = Json::array();
  const RaceConclusion conclusion = conclusion_of(report);
  for (std::size_t rank = 0; const RaceResult& result : report.ranking) {
    ++rank;
    entries.push_back(
        json_of_result(result, rank, rank <= conclusion.contenders, report.system.links));
  }
  for (const auto& [strategy, max_error, reason] : report.failures) {
    entries.push_back({{"id", strategy->id},
                       {"available", true},
                       {"verified", false},
                       {"max_error", or_null(max_error)},
                       {"reason", reason}});
  }
  for (const ProbeResult& result : report.unavailable) {
    entries.push_back(json_of(result));
  }
  return json_text({{"schema", json_schema},
                    {"system", json_of(report.system)},
                    {"source", json_of_source(report)},
                    {"filters", filters},
                    {"unchecked_filters", unchecked},
                    {"overlap", report.overlap},
                    {"frames", report.frames},
                    {"rounds", report.rounds},
                    {"cache_mib", report.cache_bytes.value_or(default_cache_bytes) >> 20U},
                    {"cache_is_automatic", !report.cache_bytes},
                    {"too_close_to_call", conclusion.is_too_close()},
                    {"conclusion", conclusion.sentence},
                    {"strategies", entries}});
}

}  // namespace blitlens
