#pragma once

#include <map>
#include <memory>

#include "core/media/encode/live_packets.hpp"
#include "core/media/encode/source_tracks.hpp"

namespace blitlens {

/// The other tracks of a live input. They cannot be scanned, so they are planned from the streams
/// that are declared and from the first packets, and a later change is dealt with when it comes.
class LiveTracks final : public SourceTracks {
 public:
  /// `video` is the first video packet of `packets`.
  LiveTracks(std::shared_ptr<LivePackets> packets, const SourcePacket& video, MediaInfo info,
             const FileType& type, bool keeps_sound);

  void add_to(AVFormatContext& output, AVStream& video) override;
  void after_header(AVFormatContext& output) override;
  void write_before(Duration time) override;
  void write_rest(Duration video_end) override;

 private:
  std::vector<ScannedTrack> scan(const ExportRange& range) override;
  bool goes_with_video(const AVStream& stream) const override;
  Duration audible_start(Duration start) const override;
  /// The declared streams whose packets are expected.
  std::map<TrackId, const AVStream*> expected_streams() const;
  void wait_for_sound(Duration media_time);
  Planned* destination_of(const SourcePacket& packet);
  void follow_new_format(Planned& planned, const SourcePacket& packet);

  std::shared_ptr<LivePackets> packets_;
  std::shared_ptr<Container> first_part_;
  MediaInfo info_;
  bool keeps_sound_;
  std::map<TrackId, Planned*> destinations_;  // null for a track that is left out
  std::map<const Planned*, Duration> ends_;   // in media time
  Duration longest_sound_packet_{};
  Duration first_sound_{};  // by this output time, each sound track that is copied has a packet
};

}  // namespace blitlens
