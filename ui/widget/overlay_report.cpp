#include "ui/widget/overlay_report.hpp"

#include <algorithm>

#include "core/doctor/bottleneck.hpp"
#include "core/filters/gamut.hpp"
#include "core/timing/units.hpp"
#include "ui/widget/text.hpp"
#include "ui/widget/theme.hpp"
#include "ui/widget/value_text.hpp"

namespace blitlens::ui {
namespace {

constexpr auto missing = "–";

QColor colour_of(const Stage& stage) {
  switch (stage.kind) {
    case StageKind::copy:
      return stage.crosses_host() ? theme::warning : theme::text;
    case StageKind::kernel:
      return theme::accent;
    case StageKind::wait:
      return theme::secondary_text;
    case StageKind::decode:
    case StageKind::draw:
      break;
  }
  return theme::violet;
}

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
      colour_of(stage)};
}

/// Summarises a frame's copies for the overlay's heading. It checks the stages, because a strategy
/// that writes the texture directly may still have to copy its source.
QString transfer_summary_of(TransferKind transfer_kind, const Summary& pipeline) {
  int copies = 0;
  bool crosses_host = false;
  for (const StageSummary& row : pipeline.stages) {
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
  if (copies == 0) {
    return "direct, with no copy";
  }
  return copies == 1 ? "one copy, on the device" : QString("%1 copies, on the device").arg(copies);
}

QString decoder_text(const SourceStatus& source) {
  const QString codec = to_qt(source.info->codec);
  const int count = source.parallel.decoders;
  const QString nvdec = count > 1 ? QString("%1 NVDEC decoders").arg(count) : "NVDEC";
  return source.decoder.is_nvdec
             ? QString("%1 on %2, into device memory").arg(codec, nvdec)
             : QString("%1 in software: %2").arg(codec, to_qt(source.decoder.why_not_nvdec));
}

QString pace_text(const PlaybackStatus& status, std::optional<double> frames_per_second) {
  QString rate = "paused";
  if (status.is_playing) {
    rate = (frames_per_second ? QString::number(*frames_per_second, 'f', 1) : missing) + " fps";
  }
  return QString("%1 · %2 dropped").arg(rate).arg(status.dropped);
}

std::vector<OverlayReport::Gauge> gauges_of(const Summary& pipeline, const Links& links) {
  std::vector<OverlayReport::Gauge> gauges;
  for (const StageSummary& summary : pipeline.stages) {
    const std::optional<LinkUse> use = links.use_by(summary);
    if (!use || summary.stage.is_extra) {
      continue;
    }
    const double rate = summary.gigabytes_per_second().value_or(0);
    std::string text = fmt::format("{:>4} of pinned {}", percent_text(use->of_pinned),
                                   rate_text(rate / use->of_pinned));
    if (const std::optional<Pcie> pcie = links.crossed_by(summary.stage).value_or(Link{}).pcie) {
      text += fmt::format(" {:>4} of {} {}", percent_text(use->of_link()), pcie->describe(),
                          rate_text(pcie->theoretical_rate()));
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
    return "Too few frames have been timed to find the bottleneck.";
  }
  const RunStatistics run{
      .strategy = frame.strategy,
      .overlap = status.overlap,
      .nvdec_is_turned_off =
          status.decoder == DecoderChoice::software && !machine.system.fact("nvdec", "use").empty(),
      .pipeline = pipeline,
      .is_playing = status.is_playing,
      .decoders = status.source.parallel.decoders,
      .frame_interval =
          std::chrono::round<Duration>(frame.presentation.duration / status.pace.speed),
      .draw = drawing.draws.stages.empty() ? Duration{} : drawing.draws.stages[0].cost(),
      .skipped_fraction = drawing.skipped_fraction};
  return to_qt(find_bottleneck(run, machine).value_or(Bottleneck{}).sentence);
}

}  // namespace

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
  report.frame_time = report.host_bytes = missing;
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
  if (pipeline.whole) {
    report.frame_time =
        to_qt(fmt::format("{} ms, p95 {}", milliseconds_text(pipeline.whole->median),
                          milliseconds_text(pipeline.whole->p95)));
  }
}

OverlayReport make_report(const PlaybackStatus& status, const Summary& pipeline,
                          const DrawStatistics& drawing, const Diagnosis& machine) {
  const FrameMetadata frame = status.frame.value_or(FrameMetadata{});
  if (frame.strategy == nullptr) {
    return {};
  }
  const QString interlacing = to_qt(interlacing_text(frame));
  OverlayReport report{.strategy = to_qt(frame.strategy->id),
                       .rate = pace_text(status, drawing.frames_per_second),
                       .source = source_text(frame) +
                                 (interlacing.isEmpty() ? "" : "; " + interlacing) +
                                 (status.overlap ? "" : "; overlap is off"),
                       .decoder = decoder_text(status.source)};
  add_statistics(report, frame.generation, pipeline, drawing.draws, frame.strategy->transfer_kind);
  if (pipeline.generation == frame.generation) {
    report.gauges = gauges_of(pipeline, machine.system.links);
    report.conclusion = bottleneck_text(status, frame, pipeline, drawing, machine);
  }
  return report;
}

}  // namespace blitlens::ui
