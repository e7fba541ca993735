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

/// Names a stream across the parts of a file, in each of which it may have another index.
struct TrackId {
  AVMediaType type = AVMEDIA_TYPE_UNKNOWN;
  int rank = 0;  ///< among the streams of that type. The video that is read has 0

  auto operator<=>(const TrackId&) const = default;
};

/// A packet as the container gave it, and where its timestamps lie in media time.
struct SourcePacket {
  ffmpeg::PacketPtr packet;
  std::shared_ptr<Container> part;
  TrackId track;
  bool follows_a_loss = false;  ///< the demuxer has skipped something unreadable
  /// From its timestamps to media time. Empty if they are corrupt.
  std::optional<Duration> shift = Duration{};

  AVStream& stream() const { return *part->streams()[packet->stream_index]; }
  /// The media time of one of its timestamps, if that is known.
  std::optional<Duration> media_time(std::int64_t timestamp) const;
  /// When it is presented, or failing that decoded.
  std::optional<Duration> time() const;
  /// 0 if it is not known.
  Duration duration() const;
};

/// The one map from a file's timestamps to media time, for playback and export alike. Media time
/// is the file's own clock, except that it goes on where that clock jumps.
///
/// A jump is a splice if the video and all of the sound make it. What follows is then moved as a
/// whole, so it stays in sync, to the earliest time at which no stream overlaps itself. A gap that
/// another stream plays through is real, and is kept. To tell which it is, the map reads ahead.
class TimelineMap {
 public:
  /// Gives the file's packets in its order, and nothing at the end.
  using Source = std::function<std::optional<SourcePacket>()>;

  /// Whether files of this format can have splices. Only then does the map need the sound.
  static bool applies_to(const AVInputFormat& format);

  explicit TimelineMap(Source source) : source_(std::move(source)) {}

  /// The source's next packet, with its `shift`.
  std::optional<SourcePacket> next();

  /// For after a seek: `first` is the next packet, and has the shift that it had before.
  void restart_at(SourcePacket first);

 private:
  /// How far the video or a sound track has come, by the file's own timestamps.
  struct Progress {
    Duration shift{};
    Duration latest{};  ///< the highest pts
    Duration end{};
    std::optional<Duration> dts;
    Duration last_step{};
    std::int64_t part = 0;
    int packets_since_a_break = INT_MAX;  ///< in a transport stream's continuity counter
    bool has_missed_a_splice = false;

    void advance(const SourcePacket& packet);
  };
  enum class Jump : std::uint8_t { none, backward, forward };
  struct Queued {
    SourcePacket packet;
    bool is_mapped = false;
    std::optional<Duration> new_shift;  ///< if it is its track's first after a splice
  };
  /// What one track does where another has jumped.
  struct Outlook {
    Progress progress;
    std::optional<std::size_t> jumps_at;  ///< in the queue
    bool plays_on = false;
  };

  static Jump jump_to(const SourcePacket& packet, const Progress& progress);
  bool has_queued(std::size_t place);
  std::vector<Duration> next_times(std::size_t place, std::size_t count);
  void map_clocked(std::size_t place);
  void map_sparse(SourcePacket& packet);
  bool is_stray(std::size_t place, const Progress& progress);
  void judge_jump(std::size_t place, Jump jump);
  std::map<TrackId, Outlook> look_ahead(std::size_t place);
  bool looks_spliced_alone(std::size_t place, const Progress& progress);
  Duration shift_to_continue(std::size_t place, const Progress& progress);

  Source source_;
  std::deque<Queued> queue_;
  std::size_t queued_bytes_ = 0;
  std::map<TrackId, Progress> tracks_;
  Duration shift_{};  // since the latest splice
  Duration previous_shift_{};
  Duration now_{};         // the media time of the latest packet of video or sound
  std::int64_t part_ = 0;  // that packet's
};

}  // namespace blitlens
