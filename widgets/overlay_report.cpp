#include "widgets/overlay_report.hpp"

#include <algorithm>

#include "core/diagnose/bottleneck.hpp"
#include "core/timing/units.hpp"
#include "widgets/text.hpp"
#include "widgets/theme.hpp"

namespace blitlens::ui {
namespace {

constexpr auto missing = "–";

QColor colour_of(const Stage& stage) {
  switch (stage.kind) {
    case StageKind::copy:
      return stage.crosses_host() ? theme::costly : theme::text;
    case StageKind::kernel:
      return theme::accent;
    case StageKind::wait:
      return theme::quiet_text;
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
  const auto time = [](const std::optional<Spread>& spread, Duration Spread::* figure) {
    return spread ? to_qt(milliseconds_text((*spread).*figure)) : missing;
  };
  const Stage& stage = summary.stage;
  const std::optional<double> rate = summary.gigabytes_per_second();
  return {
      {(stage.is_aside ? "+" : "") + to_qt(stage.name), memory_text(stage),
       time(summary.cpu, &Spread::median), time(summary.cpu, &Spread::p95),
       time(summary.gpu, &Spread::median), time(summary.gpu, &Spread::p95),
       stage.bytes > 0 ? to_qt(bytes_text(stage.bytes)) : "", rate ? to_qt(rate_text(*rate)) : ""},
      colour_of(stage)};
}

/// A route that writes the texture directly may still have to copy its source.
QString route_text(Exit exit, const Summary& pipeline) {
  int copies = 0;
  bool crosses_host = false;
  for (const StageSummary& row : pipeline.stages) {
    copies += row.stage.kind == StageKind::copy && !row.stage.is_aside ? 1 : 0;
    crosses_host = crosses_host || (row.stage.crosses_host() && !row.stage.is_aside);
  }
  if (exit == Exit::through_host) {
    return "copies through the host";
  }
  if (crosses_host) {
    return exit == Exit::direct ? "from the host, then direct"
                                : "from the host, then a device copy";
  }
  if (copies == 0) {
    return "direct, with no copy";
  }
  return copies == 1 ? "one copy, on the device" : QString("%1 copies, on the device").arg(copies);
}

QString decoder_text(const Source& source) {
  const QString codec = to_qt(source.info->codec);
  const int count = source.relay.decoders;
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
    if (!use || summary.stage.is_aside) {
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

QString verdict_on(const PlaybackStatus& status, const Caption& frame, const Summary& pipeline,
                   const Showing& showing, const Diagnosis& machine) {
  constexpr int fewest_frames = 8;  // the first of a run are slow for reasons of their own
  if (std::ranges::count(pipeline.history, frame.configuration, &FrameTime::configuration) <
      fewest_frames) {
    return "Too few frames have been timed for a verdict.";
  }
  const RunFigures run{
      .strategy = frame.strategy,
      .overlap = status.overlap,
      .nvdec_is_turned_off =
          status.decoder == DecoderChoice::software && !machine.system.fact("nvdec", "use").empty(),
      .pipeline = pipeline,
      .is_playing = status.is_playing,
      .decoders = status.source.relay.decoders,
      .frame_interval =
          std::chrono::round<Duration>(frame.presentation.duration / status.pace.speed),
      .draw = showing.draws.stages.empty() ? Duration{} : showing.draws.stages[0].cost(),
      .skipped_share = showing.skipped_share};
  return to_qt(find_bottleneck(run, machine).value_or(Bottleneck{}).sentence);
}

}  // namespace

void add_figures(OverlayReport& report, Configuration configuration, const Summary& pipeline,
                 const Summary& draws, Exit exit) {
  report.frame_time = report.host_bytes = missing;
  report.history = pipeline.history;
  for (const Summary* summary : {&pipeline, &draws}) {
    if (summary->configuration == configuration) {
      std::ranges::transform(summary->stages, std::back_inserter(report.rows), row_of);
    }
  }
  if (pipeline.configuration != configuration) {
    return;
  }
  report.host_bytes = to_qt(bytes_text(pipeline.host_bytes));
  report.crosses_host = pipeline.host_bytes > 0;
  report.route = route_text(exit, pipeline);
  report.journey = journey_of(pipeline.stages);
  if (pipeline.whole) {
    report.frame_time =
        to_qt(fmt::format("{} ms, p95 {}", milliseconds_text(pipeline.whole->median),
                          milliseconds_text(pipeline.whole->p95)));
  }
}

OverlayReport make_report(const PlaybackStatus& status, const Summary& pipeline,
                          const Showing& showing, const Diagnosis& machine) {
  const Caption frame = status.frame.value_or(Caption{});
  if (frame.strategy == nullptr) {
    return {};
  }
  OverlayReport report{
      .strategy = to_qt(frame.strategy->id),
      .rate = pace_text(status, showing.frames_per_second),
      .source = to_qt(fmt::format("{}×{} {}{}{}", frame.source.size.width, frame.source.size.height,
                                  describe(frame.source),
                                  frame.coding.scan == Scan::progressive ? "" : ", interlaced",
                                  status.overlap ? "" : "; overlap is off")),
      .decoder = decoder_text(status.source)};
  add_figures(report, frame.configuration, pipeline, showing.draws, frame.strategy->exit);
  if (pipeline.configuration == frame.configuration) {
    report.gauges = gauges_of(pipeline, machine.system.links);
    report.verdict = verdict_on(status, frame, pipeline, showing, machine);
  }
  return report;
}

}  // namespace blitlens::ui
