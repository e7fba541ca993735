#pragma once

#include <optional>
#include <string>

#include "core/export/frame_writer.hpp"
#include "core/media/index/frame_reader.hpp"

namespace blitlens {

/// How far an export has come, counted in frames of the input.
struct ExportProgress {
  FrameNumber done = 0;
  /// May be the header's estimate, but is never less than `done`.
  std::optional<FrameNumber> total;
  Duration taken{};                  ///< the time since the first frame was done
  std::optional<Duration> recorded;  ///< set for a live source: the recording's length so far
  std::optional<Duration> length;    ///< the length at which a recording ends, if it has one

  /// Whether the end is known, so that `fraction` means something.
  bool has_end() const { return total || length; }
  double fraction() const;
  /// An estimate of the remaining time. Empty without a total, and during the first second.
  std::optional<Duration> time_left() const;
};

/// Such as "120 of 600 frames, 0:12 left", or "0:04 of 1:00 recorded, 120 frames".
std::string describe(const ExportProgress& progress);

struct ExportReport {
  std::int64_t frames = 0;  ///< the number of frames written
  Size size;                ///< the output's size when shown upright
  Duration taken{};
  DecoderReport decoder;
  int decoders = 1;  ///< the most decoders that ran at once
  std::string_view backend;
  EncoderReport encoder;
  int sound_tracks = 0;
  std::optional<Duration> recorded;  ///< set for a live source: the recording's length
  /// Why a recording ended before it was meant to. The file then holds what came before.
  std::string failure;
  bool has_stalled = false;  ///< the failure is that no video came within the timeout
};

/// A line each for the frames, the decoder, the backend, the encoder and any sound.
std::string describe(const ExportReport& report);

}  // namespace blitlens
