#include "ui/overlay_report.hpp"

#include <algorithm>

#include "ui/text.hpp"
#include "ui/theme.hpp"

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
    return spread ? milliseconds_text((*spread).*figure) : missing;
  };
  const Stage& stage = summary.stage;
  const std::optional<double> rate = summary.gigabytes_per_second();
  return {{to_qt(stage.name), memory_text(stage), time(summary.cpu, &Spread::median),
           time(summary.cpu, &Spread::p95), time(summary.gpu, &Spread::median),
           time(summary.gpu, &Spread::p95), stage.bytes > 0 ? bytes_text(stage.bytes) : "",
           rate ? QString::number(*rate, 'f', *rate < 100 ? 1 : 0) : ""},
          colour_of(stage)};
}

/// A route that writes the texture directly may still get its source through the host.
QString route_text(Exit exit, bool crosses_host) {
  switch (exit) {
    case Exit::direct:
      return crosses_host ? "from the host, then direct" : "direct, with no copy";
    case Exit::device_copy:
      return crosses_host ? "from the host, then a device copy" : "one copy, on the device";
    case Exit::through_host:
      break;
  }
  return "copies through the host";
}

QString decoder_text(const Source& source) {
  const QString codec = to_qt(source.info->codec);
  return source.decoder.is_nvdec
             ? QString("%1 on NVDEC, into device memory").arg(codec)
             : QString("%1 in software: %2").arg(codec, to_qt(source.decoder.why_not_nvdec));
}

QString rate_text(const PlaybackStatus& status, std::optional<double> frames_per_second) {
  QString rate = "paused";
  if (status.is_playing) {
    rate = (frames_per_second ? QString::number(*frames_per_second, 'f', 1) : missing) + " fps";
  }
  return QString("%1 · %2 dropped").arg(rate).arg(status.dropped);
}

}  // namespace

OverlayReport make_report(const PlaybackStatus& status, const Summary& pipeline,
                          const Summary& draws, std::optional<double> frames_per_second) {
  const Caption frame = status.frame.value_or(Caption{});
  if (frame.strategy == nullptr) {
    return {};
  }
  OverlayReport report{.strategy = to_qt(frame.strategy->id),
                       .rate = rate_text(status, frames_per_second),
                       .source = QString("%1×%2 %3")
                                     .arg(frame.source.size.width)
                                     .arg(frame.source.size.height)
                                     .arg(to_qt(describe(frame.source))),
                       .decoder = decoder_text(status.source),
                       .frame_time = missing,
                       .host_bytes = missing,
                       .history = pipeline.history};

  for (const Summary* summary : {&pipeline, &draws}) {
    if (summary->configuration == frame.configuration) {
      std::ranges::transform(summary->stages, std::back_inserter(report.rows), row_of);
    }
  }
  if (pipeline.configuration == frame.configuration) {
    report.host_bytes = bytes_text(pipeline.host_bytes);
    report.crosses_host = pipeline.host_bytes > 0;
    report.route = route_text(frame.strategy->exit, report.crosses_host);
    if (pipeline.whole) {
      report.frame_p95 = pipeline.whole->p95;
      report.frame_time = QString("%1 ms, p95 %2")
                              .arg(milliseconds_text(pipeline.whole->median),
                                   milliseconds_text(pipeline.whole->p95));
    }
  }
  return report;
}

}  // namespace blitlens::ui
