#pragma once

#include <map>
#include <stop_token>
#include <string>
#include <vector>

#include "core/media/encode/source_metadata.hpp"
#include "core/media/encode/track_writer.hpp"

namespace blitlens {

/// Copies everything in an input except its video to the output, in sync with the video: audio,
/// subtitles, data, attachments and metadata. Whatever the output cannot hold is converted if
/// possible, and otherwise left out. Both cases produce a notice.
class SourceTracks : Immovable {
 public:
  /// Blocks while it scans the whole file. After `stop` is requested, no more packets are written.
  SourceTracks(const MediaInfo& info, const FileType& type, std::stop_token stop);

  /// Decides what to do with each track. Call before any function below. The range's `lead` is
  /// ignored, and computed here.
  void plan(const ExportRange& range, bool keeps_sound);
  /// How many sound tracks the output gets.
  int sound_tracks() const;
  Duration lead() const { return range_.lead; }
  /// The notices since the last call. Must not be called while another thread writes.
  std::vector<std::string> take_notices();

  // The muxer calls these, in this order. Times count from the first frame.
  void add_to(AVFormatContext& output, AVStream& video);
  void after_header(AVFormatContext& output);
  void write_before(Duration time);
  /// Writes the remaining packets. Audio after the last frame is kept, unless the range has an end.
  void write_rest(Duration video_end);
  void check_finished(const std::filesystem::path& file);

 private:
  struct Planned {
    const ScannedTrack* track;
    std::unique_ptr<TrackWriter> writer;
    bool is_complete = false;
  };

  void plan_track(const ScannedTrack& track);
  void plan_stream_without_track(const AVStream& stream);
  std::string why_not_copied(const ScannedTrack& track) const;
  static bool is_part_of_metadata(const ScannedTrack& track);
  std::string cannot_hold(const AVCodecParameters& coded) const;
  void add_notice(const AVStream& stream, const std::string& what);
  void add_attachment(AVFormatContext& output, const AVStream& source);
  Planned* read_ahead();

  const FileType* type_;
  std::stop_token stop_;
  PacketReader reader_;
  SourceMetadata metadata_;
  std::vector<ScannedTrack> tracks_;
  ExportRange range_;
  std::vector<Planned> planned_;
  std::vector<const AVStream*> attachments_;
  std::map<int, const AVPacket*> covers_;  // cover images, by output stream index
  std::vector<std::string> notices_;
  std::optional<SourcePacket> waiting_;  // a packet that has been read, but is not yet due
};

}  // namespace blitlens
