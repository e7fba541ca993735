#include "core/race/race.hpp"

#include "app/options.hpp"
#include "app/progress_line.hpp"
#include "core/media/io/input_kind.hpp"
#include "ui/session/demo_clip.hpp"
#include "ui/session/input_names.hpp"
#include "ui/session/signal_guard.hpp"

namespace blitlens::app {
namespace {

RaceReport run_with_progress(const Options& options, Trace* trace) {
  const RaceSetup setup{.file = options.input.path.empty() ? ui::demo_clip() : options.input,
                        // --strategy may also be given before the subcommand's name.
                        .strategies = options.settings.strategy != nullptr
                                          ? std::vector{options.settings.strategy}
                                          : options.strategies,
                        .filters = options.settings.filters,
                        .overlap = options.settings.overlap,
                        .decoder = options.decoder,
                        .devices = options.devices,
                        .frames = options.frame_count,
                        .sweep = options.sweep,
                        .cache_bytes = options.cache_bytes,
                        .stall_timeout = options.stall_timeout};
  const ProgressLine line;
  const auto on_progress = [&](double done, const std::string& doing) {
    line.show(fmt::format("{:3.0f}% {}", done * 100, doing));
  };
  const auto on_warning = [&](const std::string& warning) {
    line.show("");
    warn_about(setup.file, warning);
  };
  const ui::GlSession session(options.gl);
  RaceReport report = run_race(session.factory(), setup, {on_progress, {}, trace, on_warning})
                          .value_or(RaceReport{});
  const std::filesystem::path& path = setup.file.path;
  report.name = is_pipe_camera_or_url(path) ? path.string() : ui::title_of(path).toStdString();
  return report;
}

}  // namespace

int race(const Options& options) {
  const InputFiles inputs = options.output.empty() ? InputFiles() : all_inputs(options);
  if (!options.output.empty()) {
    check_can_save(options.output, trace_file, inputs);
  }
  require_devices(options.devices);

  const ui::SignalGuard signal_guard;
  Trace trace;
  const RaceReport report = run_with_progress(options, options.output.empty() ? nullptr : &trace);
  print_result(options.json ? to_json(report) : to_text(report));
  if (!options.output.empty()) {
    save_file(options.output, trace.to_json(), trace_file, inputs);
  }
  if (!report.failures.empty()) {
    throw Error("{} failed: {}", report.failures[0].strategy->id, report.failures[0].reason);
  }
  return 0;
}

}  // namespace blitlens::app
