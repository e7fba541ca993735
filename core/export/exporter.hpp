#pragma once

#include <chrono>
#include <filesystem>
#include <functional>
#include <optional>
#include <stop_token>
#include <string>

#include "core/base/frame_or_time.hpp"
#include "core/export/export_report.hpp"
#include "core/filters/filter.hpp"
#include "core/process/backend_table.hpp"
#include "core/source/decoder_choice.hpp"

namespace blitlens {

class LiveTap;

struct ExportSetup {
  Input input;
  std::filesystem::path output;
  EncodingOptions encoding;
  FrameOrTime from;
  std::optional<FrameOrTime> to;  ///< the last frame, inclusive, or the time at which to end
  std::optional<Ratio> rate;  ///< a constant output rate, reached by dropping and repeating frames

  const BackendInfo* backend = nullptr;  ///< null for the best backend that works
  FilterChain filters;
  ColourOverride colour;
  /// Whether a colour override that does not apply to the pixel format is an error, or is ignored.
  bool insists_on_colour = true;
  DecoderChoice decoder = DecoderChoice::automatic;
  DeviceChoice devices;
  /// Further files that the output must not replace, such as the preset in use.
  InputFiles other_inputs;
  Deinterlace deinterlace = Deinterlace::off;
  std::optional<Rect> crop;  ///< in the upright picture, after the filters and before scaling
  bool keeps_sound = true;
  std::optional<Duration> duration;  ///< how much to export after `from`; an alternative to `to`
  /// Set to record a live source that is open already. `input` then only gives its name.
  std::shared_ptr<LiveTap> tap;
  /// How long a live input may send no video before the recording ends. A tap has no such limit.
  Duration stall_timeout = std::chrono::seconds(10);
};

/// Lets a caller follow and stop an export. Both callbacks run on the exporting thread, and may be
/// empty.
struct ExportHooks {
  std::function<void(const ExportProgress&)> on_progress;  ///< about ten times a second
  std::function<void(const std::string&)> on_notice;
  std::stop_token stop;
};

/// Filters a video into a file, without GL, on the calling thread. Returns empty if it was stopped.
/// Unless it returns a report, no file has been made or changed. Throws BadRequest for a setup that
/// could not work with any video.
///
/// A live input, or a file that is still growing, is recorded instead. Once a frame has been saved,
/// that always returns a report: a stop finishes the recording, and a failure is in the report.
std::optional<ExportReport> run_export(const ExportSetup& setup, const ExportHooks& hooks = {});

}  // namespace blitlens
