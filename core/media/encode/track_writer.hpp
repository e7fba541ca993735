#pragma once

#include <memory>
#include <optional>

#include "core/media/encode/export_range.hpp"
#include "core/media/encode/output.hpp"
#include "core/media/encode/track_scan.hpp"

namespace blitlens {

/// Writes one of the input's tracks to the output, either copied or converted to a codec that the
/// output can hold.
class TrackWriter : Immovable {
 public:
  virtual ~TrackWriter() = default;

  /// Adds the track's stream. Call before the output's header is written. The range and the output
  /// must outlive this object.
  AVStream& add_to(AVFormatContext& output, const ExportRange& range);

  /// Goes on writing the stream that `earlier` has added, in its place.
  void take_over(const TrackWriter& earlier);

  /// Call with every packet of the track from its first, including those before the exported range.
  virtual void write(SourcePacket& packet) = 0;
  virtual void finish() {}

  /// How many packets were skipped because they do not decode.
  int failures() const { return failures_; }

 protected:
  /// `coded` describes the packets that the subclass sends. `tick` is a hint for their time base.
  TrackWriter(const AVCodecParameters& coded, AVRational tick)
      : coded_(ffmpeg::copy_of(coded)), tick_(tick) {}

  const ExportRange& range() const { return *range_; }
  /// Passes a packet to the muxer. `time` is in output time.
  void send(AVPacket& packet, Duration time, Duration duration);
  /// Sends a subtitle or data packet, clipped to the exported range. `time` is in media time.
  void send_clipped(AVPacket& packet, Duration time, Duration duration);
  void note_failure() { ++failures_; }

 private:
  ffmpeg::ParametersPtr coded_;
  AVRational tick_;
  const ExportRange* range_ = nullptr;
  AVFormatContext* output_ = nullptr;
  AVStream* stream_ = nullptr;
  std::optional<std::int64_t> last_dts_;
  int failures_ = 0;
};

/// A writer that copies the packets unchanged. The type of file must be able to hold them.
std::unique_ptr<TrackWriter> copy_track(const ScannedTrack& track, const FileType& type);

/// A way to write a track in another codec.
struct Conversion {
  std::unique_ptr<TrackWriter> writer;
  std::string_view codec;  ///< the codec's name, for messages
};

// Both return empty if FFmpeg cannot decode the track, or the type of file cannot hold any track of
// that kind.
std::optional<Conversion> encode_sound(const ScannedTrack& track, const FileType& type);
std::optional<Conversion> convert_subtitles(const ScannedTrack& track, const FileType& type);

/// A writer that encodes any sound in the codec and format with which a copied track began, to take
/// over its stream. Null if FFmpeg has no encoder that gives the same parameters.
std::unique_ptr<TrackWriter> encode_sound_as_before(const ScannedTrack& track);

}  // namespace blitlens
