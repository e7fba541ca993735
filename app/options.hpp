#pragma once

#include <set>
#include <string>
#include <vector>

#include "app/standard_output.hpp"
#include "core/base/error.hpp"
#include "core/diagnose/race.hpp"
#include "core/export/exporter.hpp"
#include "core/filters/preset.hpp"
#include "core/media/frame_cache.hpp"
#include "core/pipeline/decoder_choice.hpp"
#include "core/pipeline/planner.hpp"
#include "ui/gl_session.hpp"

namespace blitlens::app {

/// The command line, checked. Each command reads the part that concerns it.
struct Options {
  Settings settings;
  Preset chain;  ///< the settings' filters, with those of --preset that are off
  std::filesystem::path preset;
  DecoderChoice decoder = DecoderChoice::automatic;
  DeviceChoice devices;
  ui::GlChoice gl = ui::GlChoice::automatic;

  Input input;
  std::vector<FrameNumber> frames;
  std::vector<const Strategy*> strategies;  ///< to race; empty for all
  int frame_count = RaceSetup::default_frames;
  std::string output;
  EncodingOptions encoding;
  FrameNumber from = 0;
  std::optional<FrameNumber> to;
  std::optional<Ratio> output_rate;
  bool sweep = false;
  bool paused = false;
  bool json = false;
  std::size_t cache_bytes = default_cache_bytes;
  std::set<std::string> given;  ///< the viewer's options that were named, such as "--filter"
};

/// Ends the program with status 2 rather than 1.
class UsageError : public Error {
 public:
  using Error::Error;
};

/// The preset and the kernels, which no output may replace.
inline InputFiles filter_files(const Options& options) {
  InputFiles files = kernel_files_of(options.chain);
  files.add(options.preset);
  return files;
}

/// Those, and the video.
inline InputFiles all_inputs(const Options& options) {
  InputFiles files = files_of(options.input);
  files.add(filter_files(options));
  return files;
}

/// On stderr, if there is anything to say.
inline void warn_about(const Input& input, const std::string& warning) {
  if (!warning.empty()) {
    fmt::print(stderr, "blitlens: {}: {}\n", input.path.string(), warning);
  }
}

/// Returns the exit status, or throws.
using Command = int(const Options& options);

Command view;
Command doctor;
Command info;
Command snapshot;
Command race;
Command export_video;

}  // namespace blitlens::app
