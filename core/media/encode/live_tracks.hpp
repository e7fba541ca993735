#pragma once

#include <deque>
#include <map>
#include <memory>
#include <mutex>

#include "core/media/encode/live_packets.hpp"
#include "core/media/encode/side_file.hpp"
#include "core/media/encode/source_tracks.hpp"

namespace blitlens {

/// The other tracks of a live input. They cannot be scanned, so they are planned from the streams
/// that are declared and from the first packets, and a later change is dealt with when it comes.
class LiveTracks final : public SourceTracks {
 public:
  /// `video` is the first video packet of `packets`. A track that the input declares too late for
  /// the file `recording` gets a SideFile.
  LiveTracks(std::shared_ptr<LivePackets> packets, const SourcePacket& video, MediaInfo info,
             std::filesystem::path recording, const FileType& type, bool keeps_sound);

  void pause_at(Duration time, Duration length) override;
  void add_to(AVFormatContext& output, AVStream& video) override;
  void after_header(AVFormatContext& output) override;
  void write_before(Duration time) override;
  void write_rest(Duration video_end) override;

 private:
  struct LateTrack {
    ScannedTrack scanned;
    Planned planned{&scanned, nullptr};
    std::unique_ptr<SideFile> file;
  };
  struct Pause {
    Duration time;
    Duration length;
  };

  std::vector<ScannedTrack> scan(const ExportRange& range) override;
  bool goes_with_video(const AVStream& stream) const override;
  Duration audible_start(Duration start) const override;
  /// The declared streams whose packets are expected.
  std::map<TrackId, const AVStream*> expected_streams() const;
  void wait_for_sound(Duration media_time);
  std::optional<Pause> take_pause_by(Duration time);
  void write_packets_before(Duration time);
  Planned* destination_of(const SourcePacket& packet);
  Planned* add_late_track(const SourcePacket& first);
  void follow_new_format(Planned& planned, const SourcePacket& packet);

  std::shared_ptr<LivePackets> packets_;
  std::shared_ptr<Container> first_part_;
  MediaInfo info_;
  std::filesystem::path recording_;
  bool keeps_sound_;
  std::deque<LateTrack> late_tracks_;
  std::map<TrackId, Planned*> destinations_;  // null for a track that is left out
  std::map<const Planned*, Duration> ends_;   // in media time
  Duration longest_sound_packet_{};
  Duration first_sound_{};  // by this output time, each sound track that is copied has a packet

  Duration delay_{};  // the length of the pauses so far
  std::mutex pauses_mutex_;
  std::deque<Pause> pauses_;
};

}  // namespace blitlens
