#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <stop_token>
#include <string>

#include "core/export/frame_writer.hpp"
#include "core/filters/filter.hpp"
#include "core/process/backend_table.hpp"
#include "core/source/decoder_choice.hpp"

namespace blitlens {

struct ExportSetup {
  Input input;
  std::filesystem::path output;
  EncodingOptions encoding;
  FrameNumber from = 0;
  std::optional<FrameNumber> to;  ///< the last frame, inclusive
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
};

/// How far an export has come, counted in frames of the input.
struct ExportProgress {
  FrameNumber done = 0;
  /// May be the header's estimate, but is never less than `done`.
  std::optional<FrameNumber> total;
  Duration taken{};  ///< the time since the first frame was done

  double fraction() const;
  /// An estimate of the remaining time. Empty without a total, and during the first second.
  std::optional<Duration> time_left() const;
};

/// Such as "120 of 600 frames, 0:12 left".
std::string describe(const ExportProgress& progress);

/// Lets a caller follow and stop an export. Both callbacks run on the exporting thread, and may be
/// empty.
struct ExportHooks {
  std::function<void(const ExportProgress&)> on_progress;  ///< about ten times a second
  std::function<void(const std::string&)> on_notice;
  std::stop_token stop;
};

struct ExportReport {
  std::int64_t frames = 0;  ///< the number of frames written
  Size size;                ///< the output's size when shown upright
  Duration taken{};
  DecoderReport decoder;
  int decoders = 1;  ///< the most decoders that ran at once
  std::string_view backend;
  EncoderReport encoder;
};

/// A line each for the frames, the decoder, the backend and the encoder.
std::string describe(const ExportReport& report);

/// Filters a video into a file, without GL, on the calling thread. Returns empty if it was stopped.
/// Unless it returns a report, no file has been made or changed. Throws BadRequest for a setup that
/// could not work with any video.
std::optional<ExportReport> run_export(const ExportSetup& setup, const ExportHooks& hooks = {});

}  // namespace blitlens
