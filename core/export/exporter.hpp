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
  std::optional<FrameNumber> to;  ///< included
  std::optional<Ratio> rate;      ///< a steady one, by dropping and repeating frames

  const BackendInfo* backend = nullptr;  ///< null for the best that works
  FilterChain filters;
  ColourOverride colour;
  bool insists_on_colour = true;  ///< otherwise what means nothing for the format is passed over
  DecoderChoice decoder = DecoderChoice::automatic;
  DeviceChoice devices;
  InputFiles other_inputs;  ///< not to be replaced either, such as the preset in use
};

/// In frames of the input.
struct ExportProgress {
  FrameNumber done = 0;
  std::optional<FrameNumber>
      total;         ///< may be the header's estimate, but is never less than `done`
  Duration taken{};  ///< since the first was done

  double fraction() const;
  /// Empty until there is enough to go by.
  std::optional<Duration> time_left() const;
};

/// Such as "120 of 600 frames, 0:12 left".
std::string describe(const ExportProgress& progress);

/// Both functions are called on the exporting thread, and may be empty.
struct ExportWatch {
  std::function<void(const ExportProgress&)> on_progress;  ///< about ten times a second
  std::function<void(const std::string&)> on_notice;
  std::stop_token stop;
};

struct ExportReport {
  std::int64_t frames = 0;  ///< written
  Size size;                ///< upright
  Duration taken{};
  DecoderReport decoder;
  int decoders = 1;  ///< the most at once
  std::string_view backend;
  EncoderReport encoder;
};

/// A line each for the frames, the decoder, the backend and the encoder.
std::string describe(const ExportReport& report);

/// Filters a video into a file, without GL. Empty if it was stopped. Unless it returns a report,
/// no file has been made or changed. Throws BadRequest for what could not work with any video.
std::optional<ExportReport> run_export(const ExportSetup& setup, const ExportWatch& watch = {});

}  // namespace blitlens
