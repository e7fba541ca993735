#include <chrono>

#include "app/compare_report.hpp"
#include "app/options.hpp"
#include "app/progress_line.hpp"
#include "core/base/save_file.hpp"
#include "core/doctor/system.hpp"
#include "ui/session/forced_exit.hpp"
#include "ui/session/signal_guard.hpp"

namespace blitlens::app {
namespace {

constexpr FileKind comparison_csv{
    .title = "a CSV file", .extension = ".csv", .signature = "schema,frame,"};

std::string describe_progress(const ComparisonResult& result, Duration measuring) {
  if (result.stage == ComparisonResult::Stage::opening) {
    return "Reading the files";
  }
  if (result.frames.empty()) {
    return result.offset ? "Measuring" : "Finding the offset";
  }
  const auto done = static_cast<double>(result.frames.size());
  const auto total = static_cast<double>(result.total());
  return fmt::format("{:3.0f}% {} of {} frames, {:.0f} s left, PSNR {:.2f} dB so far",
                     100 * done / total, result.frames.size(), result.total(),
                     in_seconds(measuring) * (total - done) / done, result.overall.psnr);
}

const ComparisonResult& wait_with_progress(ComparisonJob& job) {
  const ProgressLine line;
  auto began = Clock::now();
  while (!job.wait(std::chrono::milliseconds(100))) {
    const ComparisonResult& result = job.update();
    if (result.stage == ComparisonResult::Stage::opening) {
      began = Clock::now();
    }
    line.show(describe_progress(result, Clock::now() - began));
  }
  return job.update();
}

InputFiles files_to_keep(const Options& options, const ComparisonRequest& request) {
  InputFiles files = filter_files(options);
  files.add(files_of(request.a));
  files.add(files_of(request.b));
  return files;
}

}  // namespace

int compare(const Options& options) {
  if ((options.decoder == DecoderChoice::nvdec && options.workers.software > 0) ||
      (options.decoder == DecoderChoice::software && options.workers.nvdec > 0)) {
    throw UsageError("--workers asks for a kind of decoder that --decoder rules out");
  }
  require_devices(options.devices);
  const ComparisonRequest request{.a = options.input,
                                  .b = options.compare.value_or(Input()),
                                  .offset = options.offset,
                                  .colour = options.settings.colour,
                                  .decoder = options.decoder,
                                  .devices = options.devices,
                                  .backend = backend_of(options.settings.strategy),
                                  .workers = options.workers};
  if (!options.settings.filters.empty()) {
    fmt::print(stderr, "blitlens: compare measures the files' own samples, without the filters\n");
  }
  const ui::SignalGuard signal_guard;
  if (!options.output.empty()) {
    check_can_save(options.output, comparison_csv, files_to_keep(options, request));
  }

  ComparisonJob job(request);
  const ComparisonResult& result = wait_with_progress(job);
  if (result.stage == ComparisonResult::Stage::failed) {
    throw Error("{}", result.failure);
  }
  for (const std::string& warning : result.warnings) {
    fmt::print(stderr, "blitlens: {}\n", warning);
  }
  if (!options.output.empty()) {
    save_file(options.output, csv_of(result), comparison_csv, files_to_keep(options, request));
  }
  if (options.json) {
    print_json(request, result);
  } else {
    print_summary(request, result);
  }
  ui::exit_now(0);  // without waiting for a dozen decoders to close, one after the other
}

}  // namespace blitlens::app
