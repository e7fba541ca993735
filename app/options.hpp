#pragma once

#include <set>
#include <string>
#include <vector>

#include "app/standard_output.hpp"
#include "core/base/error.hpp"
#include "core/base/frame_or_time.hpp"
#include "core/compare/comparison_job.hpp"
#include "core/export/exporter.hpp"
#include "core/filters/preset.hpp"
#include "core/race/race.hpp"
#include "core/render/planner.hpp"
#include "core/source/decoder_choice.hpp"
#include "core/source/frame_cache.hpp"
#include "ui/session/gl_session.hpp"

namespace blitlens::app {

/// The parsed and validated command line. Each command reads the fields that it needs.
struct Options {
  Settings settings;
  Preset chain;  ///< `settings.filters`, plus the disabled steps of --preset
  std::filesystem::path preset;
  DecoderChoice decoder = DecoderChoice::automatic;
  DeviceChoice devices;
  ui::GlChoice gl = ui::GlChoice::automatic;

  Input input;
  std::vector<std::filesystem::path> more_inputs;  ///< the viewer's inputs after the first
  std::optional<Input> compare;             ///< the second video, B, of --compare and of `compare`
  std::optional<FrameNumber> offset;        ///< --offset; empty for auto
  std::optional<int> imshow_socket;         ///< the descriptor on which imshow sends its images
  FrameOrTime start;                        ///< the viewer's --frame
  std::vector<FrameOrTime> snapshots;       ///< snapshot's --frame
  std::optional<Rect> crop;                 ///< in the upright picture
  bool has_sound = true;                    ///< false with --no-audio
  std::vector<const Strategy*> strategies;  ///< the strategies to race; empty means all
  int frame_count = RaceSetup::default_frames;
  std::string output;
  EncodingOptions encoding;
  FrameOrTime from;
  std::optional<FrameOrTime> to;
  std::optional<Duration> duration;
  Duration stall_timeout = ExportSetup().stall_timeout;  ///< `Duration::max()` for none
  std::optional<Ratio> output_rate;
  DisplaySettings display;             ///< --display-range MIN:MAX, --exposure and --colormap
  RangeFit range_fit = RangeFit::off;  ///< `always` with --display-range auto
  ComparisonWorkers workers;
  bool sweep = false;
  bool paused = false;
  bool json = false;
  CacheSize cache_bytes;
  std::set<std::string> given;  ///< viewer options on the command line, such as "--filter"
};

/// A mistake on the command line. The program exits with status 2 rather than 1.
class UsageError : public Error {
 public:
  using Error::Error;
};

/// The preset and kernel files, which no output may overwrite.
inline InputFiles filter_files(const Options& options) {
  InputFiles files = kernel_files_of(options.chain);
  files.add(options.preset);
  return files;
}

/// Every file that the command reads: the video, the preset and the kernels.
inline InputFiles all_inputs(const Options& options) {
  InputFiles files = files_of(options.input);
  files.add(filter_files(options));
  return files;
}

/// Prints a warning about `input` on stderr. Does nothing if `warning` is empty.
inline void warn_about(const Input& input, const std::string& warning) {
  if (!warning.empty()) {
    fmt::print(stderr, "blitlens: {}: {}\n", input.path.string(), warning);
  }
}

/// A command's entry point. It returns the exit status, or throws.
using Command = int(const Options& options);

Command view;
Command doctor;
Command info;
Command snapshot;
Command race;
Command export_video;
Command compare;

}  // namespace blitlens::app
