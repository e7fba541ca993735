#pragma once

#include <climits>
#include <compare>
#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <optional>

#include "core/media/demux/container.hpp"

namespace blitlens {

/// Identifies a stream across the parts of a file, which are recordings that were concatenated. Its
/// stream index may differ from part to part.
struct TrackId {
  AVMediaType type = AVMEDIA_TYPE_UNKNOWN;
  int rank = 0;  ///< position among the streams of that type; 0 for the chosen video

  auto operator<=>(const TrackId&) const = default;
};

/// A packet as the container gave it, and where its timestamps lie in media time.
struct SourcePacket {
  ffmpeg::PacketPtr packet;
  std::shared_ptr<Container> part;
  TrackId track;
  bool follows_a_loss = false;  ///< the demuxer skipped unreadable data before this packet
  /// Added to the packet's timestamps to get media time. Empty if they are corrupt.
  std::optional<Duration> shift = Duration{};

  AVStream& stream() const { return *part->streams()[packet->stream_index]; }
  /// Converts one of the packet's timestamps to media time. Empty if that time is unknown.
  std::optional<Duration> media_time(std::int64_t timestamp) const;
  /// The media time of the packet's pts, or of its dts if it has no pts.
  std::optional<Duration> time() const;
  /// The packet's duration, or 0 if that is unknown.
  Duration duration() const;
  /// A copy that shares the packet's data.
  SourcePacket clone() const;
};

/// Maps a file's timestamps to media time, for playback and export alike. Media time is the file's
/// own clock, except that it stays continuous where that clock jumps.
///
/// A jump is a splice if it occurs in the video and in every audio track. Everything after a splice
/// is shifted by one amount, so that it stays in sync. The amount is chosen so that no stream's
/// times go backwards, and the gap is as small as possible. A gap in one stream during which
/// another continues is real, and is kept. The map reads ahead to tell the two apart.
class TimelineMap {
 public:
  /// Returns the file's packets in file order, and nothing at the end.
  using Source = std::function<std::optional<SourcePacket>()>;

  /// Whether files of this format can have splices. Only then does the map need the audio packets.
  static bool applies_to(const AVInputFormat& format);

  /// Without `reads_ahead`, no packet is held back, and the first track to jump decides alone.
  explicit TimelineMap(Source source, bool reads_ahead = true)
      : source_(std::move(source)), reads_ahead_(reads_ahead) {}

  /// The source's next packet, with its `shift`.
  std::optional<SourcePacket> next();

  /// Resets the map after a seek. `first` is the next packet, with the shift that it had when it
  /// was read before.
  void restart_at(SourcePacket first);

 private:
  /// The latest timestamps of the video or of an audio track, as the file stores them.
  struct Progress {
    Duration shift{};
    Duration latest{};  ///< the highest pts
    Duration end{};
    std::optional<Duration> dts;
    Duration last_step{};
    std::int64_t part = 0;
    int packets_since_discontinuity =
        INT_MAX;  ///< since a transport stream's continuity counter jumped
    bool has_missed_a_splice = false;

    void advance(const SourcePacket& packet);
  };
  enum class Jump : std::uint8_t { none, backward, forward };
  struct Queued {
    SourcePacket packet;
    bool is_mapped = false;
    std::optional<Duration> new_shift;  ///< set on a track's first packet after a splice
  };
  /// What one track does where another has jumped.
  struct TrackLookahead {
    Progress progress;
    std::optional<std::size_t> jumps_at;  ///< the queue index at which this track jumps too
    bool continues_without_jump = false;
  };

  static Jump jump_to(const SourcePacket& packet, const Progress& progress);
  bool has_queued(std::size_t queue_index);
  std::vector<Duration> next_times(std::size_t queue_index, std::size_t count);
  /// Gives a video or audio packet its shift.
  void map_clocked(std::size_t queue_index);
  /// Gives a subtitle or data packet the shift that is in force.
  void map_sparse(SourcePacket& packet);
  bool is_corrupt_timestamp(std::size_t queue_index, const Progress& progress);
  void handle_jump(std::size_t queue_index, Jump jump);
  std::map<TrackId, TrackLookahead> look_ahead(std::size_t queue_index);
  bool looks_spliced_alone(std::size_t queue_index, const Progress& progress);
  Duration shift_to_continue(std::size_t queue_index, const Progress& progress);

  Source source_;
  bool reads_ahead_;
  std::deque<Queued> queue_;
  std::size_t queued_bytes_ = 0;
  std::map<TrackId, Progress> tracks_;
  Duration shift_{};  // the shift in force since the latest splice
  Duration previous_shift_{};
  Duration now_{};         // the media time of the latest video or audio packet
  std::int64_t part_ = 0;  // the part that held that packet
};

}  // namespace blitlens
