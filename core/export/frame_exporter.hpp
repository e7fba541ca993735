#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/export/exporter.hpp"
#include "core/media/encode/source_tracks.hpp"
#include "core/process/processor.hpp"
#include "core/source/frame_source.hpp"

namespace blitlens {

/// What an export needs to know about its input, and Frames do not carry.
struct InputProbe {
  MediaInfo info;
  Ratio tick;  ///< the unit of the output's timestamps, in seconds
  bool has_captions = false;
  HdrMetadata hdr;
  bool is_live = false;

  /// Sets `has_captions` and `hdr`.
  void read_side_data(const AVStream& video, const AVFrame& first);
};

/// The part of an export that is the same for a file and a live source: it filters the frames that
/// it is given, and writes them. Call the functions in the order in which they are declared.
class FrameExporter : Immovable {
 public:
  /// `stop` abandons the work, and so must never be requested for a recording. The first two
  /// arguments must outlive this object.
  FrameExporter(const ExportSetup& setup, const ExportHooks& hooks, std::stop_token stop);

  /// Checks that the output can be written. It may be called again, when more is known. `first` is
  /// the number of the first frame. `tracks` may be null.
  void open(const InputProbe& probed, FrameNumber first, std::shared_ptr<SourceTracks> tracks);
  /// Chooses the backend, and returns how to decode for it.
  DecoderOptions open_backend();
  Neighbours neighbours() const;

  /// `start` is the time in the input that becomes 0.
  void begin_with(const Frame& first, Duration start);
  void plan_tracks(const ExportRange& range);
  /// Writes one input frame. `end` is the time in the input at which the frame stops being shown.
  void write(Frame frame, Duration end);
  void note_decoder(const SourceStatus& source);
  /// Completes the output. False if it was stopped first.
  bool finish();
  /// Passes on the remaining notices, and describes the output.
  ExportReport report();

  const FrameWriter& writer() const { return *writer_; }
  void notify(const std::vector<std::string>& notices) const;
  /// Does nothing if `warning` is empty.
  void warn_about_input(const std::string& warning) const;

 private:
  int pictures_per_frame() const { return setup_.deinterlace == Deinterlace::field ? 2 : 1; }
  void write_at_constant_rate(Frame frame, Ratio rate);
  void pass_on_notices();

  const ExportSetup& setup_;
  const ExportHooks& hooks_;
  std::stop_token stop_;
  Processor processor_;
  InputProbe probed_;
  std::shared_ptr<SourceTracks> tracks_;
  std::unique_ptr<FrameWriter> writer_;
  Duration start_{};
  ExportReport report_;
};

}  // namespace blitlens
