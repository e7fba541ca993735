#include "app/options.hpp"
#include "app/progress_line.hpp"
#include "core/source/blocking_source.hpp"
#include "ui/session/signal_guard.hpp"

namespace blitlens::app {
namespace {

std::optional<ExportReport> export_with_progress(const ExportSetup& setup) {
  std::stop_source stop;
  const ui::SignalGuard signal_guard([&stop] { stop.request_stop(); });
  const ProgressLine line;
  const auto on_progress = [&](const ExportProgress& progress) {
    if (progress.recorded) {
      ui::SignalGuard::note_progress();
    }
    line.show(progress.has_end()
                  ? fmt::format("{:3.0f}% {}", progress.fraction() * 100, describe(progress))
                  : describe(progress));
  };
  const auto on_notice = [&](const std::string& notice) {
    line.show("");
    fmt::print(stderr, "blitlens: {}: {}\n", setup.output.string(), notice);
  };
  try {
    return run_export(setup, {on_progress, on_notice, stop.get_token()});
  } catch (const FileExists& error) {
    throw Error("{}; --force replaces it", error.what());
  }
}

}  // namespace

int export_video(const Options& options) {
  require_devices(options.devices);
  EncodingOptions encoding = options.encoding;
  encoding.display = options.display;
  encoding.range_fit = options.range_fit;
  const std::optional<ExportReport> report =
      export_with_progress({.input = options.input,
                            .output = options.output,
                            .encoding = encoding,
                            .from = options.from,
                            .to = options.to,
                            .rate = options.output_rate,
                            .backend = backend_of(options.settings.strategy),
                            .filters = options.settings.filters,
                            .colour = options.settings.colour,
                            .decoder = options.decoder,
                            .devices = options.devices,
                            .other_inputs = filter_files(options),
                            .deinterlace = options.settings.deinterlace,
                            .crop = options.crop,
                            .keeps_sound = options.has_sound,
                            .duration = options.duration,
                            .stall_timeout = options.stall_timeout});
  if (!report) {
    throw Error("{}: interrupted, so nothing was written", options.output);
  }
  print_result(fmt::format("{}: {}\n", options.output, describe(*report)));
  if (!report->failure.empty()) {
    const std::string failure =
        fmt::format("{}; what was recorded is kept in {}", report->failure, options.output);
    if (report->has_stalled) {
      throw SourceStalled("{}", failure);
    }
    throw Error("{}", failure);
  }
  return 0;
}

}  // namespace blitlens::app
