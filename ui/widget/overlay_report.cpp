#include "ui/widget/overlay_report.hpp"

#include <algorithm>

#include "core/doctor/bottleneck.hpp"
#include "core/filters/gamut.hpp"
#include "core/media/decode/nvdec_limits.hpp"
#include "core/timing/units.hpp"
#include "ui/widget/overlay_colours.hpp"
#include "ui/widget/sender.hpp"
#include "ui/widget/text.hpp"
#include "ui/widget/theme.hpp"
#include "ui/widget/value_text.hpp"

namespace blitlens::ui {
namespace {

constexpr auto missing = "–";

QString memory_text(const Stage& stage) {
  if (stage.kind == StageKind::wait) {
    return "wait";
  }
  const QString to = to_qt(name(stage.to));
  return stage.kind == StageKind::copy ? to_qt(name(stage.from)) + " → " + to : to;
}

OverlayReport::Row row_of(const StageSummary& summary) {
  const auto time = [](const std::optional<TimeDistribution>& distribution,
                       Duration TimeDistribution::* statistic) {
    return distribution ? to_qt(milliseconds_text((*distribution).*statistic)) : missing;
  };
  const Stage& stage = summary.stage;
  const std::optional<double> rate = summary.gigabytes_per_second();
  return {
      {(stage.is_extra ? "+" : "") + to_qt(stage.name), memory_text(stage),
       time(summary.cpu, &TimeDistribution::median), time(summary.cpu, &TimeDistribution::p95),
       time(summary.gpu, &TimeDistribution::median), time(summary.gpu, &TimeDistribution::p95),
       stage.bytes > 0 ? to_qt(bytes_text(stage.bytes)) : "", rate ? to_qt(rate_text(*rate)) : ""},
      // The grey of a bar is too dark for small text.
      stage.kind == StageKind::wait ? theme::secondary_text : stage_colour::of(stage)};
}

/// Summarises a frame's copies for the overlay's heading. It checks the stages, because a strategy
/// that writes the texture directly may still have to copy its source.
QString transfer_summary_of(TransferKind transfer_kind, const Summary& pipeline) {
  int copies = 0;
  bool crosses_host = false;
  bool side_work_crosses = false;  // such as a mask or a second video, but not a histogram's counts
  for (const StageSummary& row : pipeline.stages) {
    side_work_crosses =
        side_work_crosses || (row.stage.crosses_host() && row.stage.bytes > (64U << 10U));
    copies += row.stage.kind == StageKind::copy && !row.stage.is_extra ? 1 : 0;
    crosses_host = crosses_host || (row.stage.crosses_host() && !row.stage.is_extra);
  }
  if (transfer_kind == TransferKind::through_host) {
    return "copies through the host";
  }
  if (crosses_host) {
    return transfer_kind == TransferKind::direct ? "from the host, then direct"
                                                 : "from the host, then a device copy";
  }
  const QString side_work = side_work_crosses ? "; side work crosses the host" : "";
  if (copies == 0) {
    return "direct, with no copy" + side_work;
  }
  return (copies == 1 ? "one copy" : QString("%1 copies").arg(copies)) + ", on the device" +
         side_work;
}

QString decoder_text(const SourceStatus& source) {
  if (is_from_a_sender(source)) {
    return "From another program, with no decoder";
  }
  const QString codec = to_qt(source.info->codec);
  const int count = source.parallel.decoders;
  const QString nvdec = count > 1 ? QString("%1 NVDEC decoders").arg(count) : "NVDEC";
  return source.decoder.is_nvdec
             ? QString("%1 on %2, into device memory").arg(codec, nvdec)
             : QString("%1 in software: %2").arg(codec, to_qt(source.decoder.why_not_nvdec));
}

bool is_still(const PlaybackStatus& status) {
  const SharedIndex& index = status.source.index;
  return index && index->is_complete && index->count() == 1;
}

QString pace_text(const PlaybackStatus& status, std::optional<double> frames_per_second) {
  if (is_still(status)) {
    return {};
  }
  if (!status.is_playing) {
    return "paused";
  }
  if (const auto& live = status.source.live; live && live->connection != Connection::receiving) {
    return live->connection == Connection::ended ? "ended" : "no frames";
  }
  return (frames_per_second ? to_qt(rate_text(*frames_per_second)) : missing) + " fps";
}

std::vector<OverlayReport::Gauge> gauges_of(const Summary& pipeline, Links links) {
  links.include(pipeline.stages);
  std::vector<OverlayReport::Gauge> gauges;
  for (const StageSummary& summary : pipeline.stages) {
    const std::optional<LinkUse> use = links.use_by(summary);
    if (!use || summary.stage.is_extra) {
      continue;
    }
    std::string text =
        fmt::format("{:>4} of peak {}", percent_text(use->of_peak()), rate_text(use->peak_rate));
    if (use->pcie) {
      text += fmt::format(", {} of {} {}", percent_text(use->of_link()), use->pcie->describe(),
                          rate_text(use->pcie->theoretical_rate()));
    }
    gauges.push_back({to_qt(summary.stage.name), *use, to_qt(text + " GB/s")});
  }
  return gauges;
}

QString bottleneck_text(const PlaybackStatus& status, const FrameMetadata& frame,
                        const Summary& pipeline, const DrawStatistics& drawing,
                        const Diagnosis& machine) {
  constexpr int min_frames = 8;  // a run's first frames are slowed by warm-up
  if (std::ranges::count(pipeline.history, frame.generation, &FrameTime::generation) < min_frames) {
    if (is_still(status)) {
      return "A still image is timed only once, with its set-up. The race times it repeatedly.";
    }
    return status.is_playing ? "Too few frames have been timed to find the bottleneck."
                             : "Play the video to find the bottleneck.";
  }
  const RunStatistics run{
      .strategy = frame.strategy,
      .overlap = status.overlap,
      .nvdec_is_turned_off = status.decoder == DecoderChoice::software &&
                             !machine.system.fact("nvdec", "use").empty() &&
                             is_usual_for_nvdec(*status.source.info, frame.source),
      .is_uncompressed = status.source.info->codec == "rawvideo",
      .pipeline = pipeline,
      .is_playing = status.is_playing,
      .decoders = status.source.parallel.decoders,
      .frame_interval =
          std::chrono::round<Duration>(frame.presentation.duration / status.pace.speed),
      .draw = drawing.draws.stages.empty() ? Duration{} : drawing.draws.stages[0].cost(),
      .skipped_fraction = drawing.skipped_fraction};
  return to_qt(find_bottleneck(run, machine).value_or(Bottleneck{}).sentence);
}

QString distribution_text(const std::optional<TimeDistribution>& times) {
  return times ? to_qt(fmt::format("{} ms, p95 {}", milliseconds_text(times->median),
                                   milliseconds_text(times->p95)))
               : missing;
}

}  // namespace

std::vector<OverlayReport::Total> OverlayReport::totals() const {
  std::vector<Total> lines{{"Bytes to or from the host, per frame", host_bytes,
                            stage_colour::of_host_bytes(crosses_host)},
                           {origin + " to finished texture" + (is_paced ? ", paced" : ""),
                            distribution_text(frame_time), Qt::white}};
  if (race_time && frame_time) {
    const Duration added = frame_time->median - *race_time;
    lines.push_back({"  in the race, with frames back to back",
                     to_qt(milliseconds_text(*race_time) + " ms"), theme::secondary_text});
    lines.push_back({"  difference from pacing, drawing and any tools",
                     (added < Duration::zero() ? "−" : "+") +
                         to_qt(milliseconds_text(std::chrono::abs(added)) + " ms"),
                     theme::secondary_text});
  }
  if (queued) {
    lines.push_back({"Before that, queued behind the previous frame", distribution_text(queued),
                     theme::secondary_text});
  }
  if (start_delay >= std::chrono::milliseconds(1)) {
    lines.push_back({"Waited for late frames at the start",
                     to_qt(milliseconds_text(start_delay) + " ms"), theme::secondary_text});
  }
  if (live) {
    lines.push_back({"Arrival to screen",
                     live->latency ? to_qt(milliseconds_text(*live->latency) + " ms") : missing,
                     Qt::white});
    lines.push_back(
        {"Jitter of the arrivals", to_qt(milliseconds_text(live->jitter) + " ms"), theme::text});
  }
  return lines;
}

QString source_text(const FrameMetadata& frame) {
  const auto [width, height] = frame.source.size;
  QString text = to_qt(fmt::format("{}×{} {}", width, height, describe(frame.source)));
  const Colour& colour = frame.unfiltered.colour;
  if (colour.icc_profile && !uses_profile(colour)) {
    text += " (ignored)";
  }
  if (!uses_profile(colour) && shown_primaries(colour) != Primaries::bt709) {
    text += to_qt(fmt::format(", {} primaries", name(shown_primaries(colour))));
  }
  const bool is_deep = frame.unfiltered.pixel != rgba8 || frame.result.pixel != rgba8;
  if (is_deep && frame.result.pixel != frame.source.pixel) {
    text += ", processed as " + working_format_text(frame);
  }
  return text;
}

void add_statistics(OverlayReport& report, Generation generation, const Summary& pipeline,
                    const Summary& draws, TransferKind transfer_kind) {
  report.host_bytes = missing;
  report.history = pipeline.history;
  for (const Summary* summary : {&pipeline, &draws}) {
    if (summary->generation == generation) {
      std::ranges::transform(summary->stages, std::back_inserter(report.rows), row_of);
    }
  }
  if (pipeline.generation != generation) {
    return;
  }
  report.host_bytes = to_qt(bytes_text(pipeline.host_bytes));
  report.crosses_host = pipeline.host_bytes > 0;
  report.transfer_summary = transfer_summary_of(transfer_kind, pipeline);
  report.transfer_graph = transfer_graph_of(pipeline.stages);
  report.frame_time = pipeline.frame_time;
  if (pipeline.queued && pipeline.queued->median > Duration::zero()) {
    report.queued = pipeline.queued;
  }
}

OverlayReport make_report(const PlaybackStatus& status, const Summary& pipeline,
                          const DrawStatistics& drawing, const Diagnosis& machine) {
  const FrameMetadata frame = status.frame.value_or(FrameMetadata{});
  if (frame.strategy == nullptr) {
    return {};
  }
  const QString interlacing = to_qt(interlacing_text(frame));
  const bool is_real_time = status.source.live && status.source.live->is_real_time;
  OverlayReport report{
      .strategy = to_qt(frame.strategy->id),
      .rate = pace_text(status, drawing.frames_per_second),
      .dropped =
          status.dropped > 0 || is_real_time ? QString("%1 dropped").arg(status.dropped) : "",
      .start_delay = status.start_delay,
      .source = source_text(frame) + (interlacing.isEmpty() ? "" : "; " + interlacing) +
                (status.overlap ? "" : "; overlap is off"),
      .decoder = decoder_text(status.source),
      .is_paced = status.is_playing && status.pace.speed != Pace::unpaced};
  if (is_real_time) {
    report.live = {status.latency, status.source.live->jitter};
  }
  add_statistics(report, frame.generation, pipeline, drawing.draws, frame.strategy->transfer_kind);
  if (pipeline.generation == frame.generation) {
    report.gauges = gauges_of(pipeline, machine.system.links);
    report.conclusion = bottleneck_text(status, frame, pipeline, drawing, machine);
  }
  return report;
}

}  // namespace blitlens::ui
