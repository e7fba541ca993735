#pragma once

#include <map>
#include <stop_token>
#include <string>
#include <vector>

#include "core/media/encode/source_metadata.hpp"
#include "core/media/encode/track_writer.hpp"

namespace blitlens {

/// Takes all that an input holds besides its video into the output, in sync with the video: sound,
/// subtitles, data, attachments and metadata. What the output cannot hold is converted if it can
/// be, and otherwise left out. Either way there is a notice.
class SourceTracks : Immovable {
 public:
  /// Reads through the file once. After `stop` is requested, it writes no more packets.
  SourceTracks(const MediaInfo& info, const FileType& type, std::stop_token stop);

  /// Before any call below. The cut's `lead` is not read, but worked out.
  void plan(const Cut& cut);
  Duration lead() const { return cut_.lead; }
  /// Those since the last call. Not while another thread writes.
  std::vector<std::string> take_notices();

  // For the muxer, in this order. Times count from the first frame.
  void add_to(AVFormatContext& output, AVStream& video);
  void after_header(AVFormatContext& output);
  void write_before(Duration time);
  /// Sound after the last frame is kept, unless the cut has an end.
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
  bool is_part_of_metadata(const ScannedTrack& track) const;
  std::string cannot_hold(const AVCodecParameters& coded) const;
  void tell(const AVStream& stream, const std::string& what);
  void add_attachment(AVFormatContext& output, const AVStream& source);
  Planned* read_ahead();

  const FileType* type_;
  std::stop_token stop_;
  PacketReader reader_;
  SourceMetadata metadata_;
  std::vector<ScannedTrack> tracks_;
  Cut cut_;
  std::vector<Planned> planned_;
  std::vector<const AVStream*> attachments_;
  std::map<int, const AVPacket*> covers_;  // by the output's stream
  std::vector<std::string> notices_;
  std::optional<SourcePacket> waiting_;  // read, and not yet due
};

}  // namespace blitlens
