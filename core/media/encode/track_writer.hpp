#pragma once

#include <memory>
#include <optional>

#include "core/media/encode/cut.hpp"
#include "core/media/encode/output.hpp"
#include "core/media/encode/track_scan.hpp"

namespace blitlens {

/// Takes one of the input's tracks into the output: as it is, or in a codec that the output holds.
class TrackWriter : Immovable {
 public:
  virtual ~TrackWriter() = default;

  /// Before the output's header is written. The cut and the output outlive this.
  AVStream& add_to(AVFormatContext& output, const Cut& cut);

  /// For each of the track's packets, from its first on, also before the cut.
  virtual void write(SourcePacket& packet) = 0;
  virtual void finish() {}

  /// How many packets had to be passed over, because they do not decode.
  int failures() const { return failures_; }

 protected:
  /// The packets that it sends are coded like this, with timestamps in about these units.
  TrackWriter(const AVCodecParameters& coded, AVRational tick)
      : coded_(ffmpeg::copy_of(coded)), tick_(tick) {}

  const Cut& cut() const { return *cut_; }
  /// Hands a packet to the muxer. The time is the output's.
  void send(AVPacket& packet, Duration time, Duration duration);
  /// For a subtitle, of which only the part within the cut is shown. The time is media time.
  void send_clipped(AVPacket& packet, Duration time, Duration duration);
  void note_failure() { ++failures_; }

 private:
  ffmpeg::ParametersPtr coded_;
  AVRational tick_;
  const Cut* cut_ = nullptr;
  AVFormatContext* output_ = nullptr;
  AVStream* stream_ = nullptr;
  std::optional<std::int64_t> last_dts_;
  int failures_ = 0;
};

/// Copies the packets, which the type of file has to hold.
std::unique_ptr<TrackWriter> copy_track(const ScannedTrack& track, const FileType& type);

/// A way to write a track in another codec.
struct Conversion {
  std::unique_ptr<TrackWriter> writer;
  std::string_view codec;  ///< its title
};

// Each is empty if FFmpeg cannot decode the track, or the type of file holds nothing of its kind.
std::optional<Conversion> encode_sound(const ScannedTrack& track, const FileType& type);
std::optional<Conversion> convert_subtitles(const ScannedTrack& track, const FileType& type);

/// An open decoder whose timestamps are Durations, or null.
ffmpeg::CodecPtr open_track_decoder(const AVCodecParameters& coded);

}  // namespace blitlens
