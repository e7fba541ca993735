#pragma once

#include <condition_variable>
#include <deque>
#include <map>
#include <mutex>
#include <vector>

#include "core/media/demux/live_demuxer.hpp"

namespace blitlens {

/// The audio packets of a live source's last minute, on their way from its demuxer to the sound's
/// decoder. A track is known by its TrackId::rank. Thread-safe.
class LiveSound : Immovable {
 public:
  /// Keeps a copy of an audio packet, and ignores any other. Its media time must be on the scale of
  /// Presentation::time. Never waits for the decoder.
  void add(const LivePacket& packet);

  /// Appends to `known` the tracks that have come since it was made.
  void add_later_tracks(std::vector<AudioStreamInfo>& known) const;
  std::size_t track_count() const;

  /// When the track's time 0 would have arrived, judged by how late its packets regularly are.
  /// Empty if none has come.
  std::optional<Clock::time_point> arrival_of_start(int track) const;

  /// Counts the packets of all tracks in the order of their arrival.
  using Position = std::int64_t;
  /// The position after the track's last packet that begins before `time`.
  Position position_at(int track, Duration time) const;
  /// A copy of the track's next packet from `position` on, which it advances. Empty if none comes
  /// within `timeout`.
  std::optional<SourcePacket> next(int track, Position& position, Duration timeout) const;

 private:
  struct Kept {
    LivePacket packet;
    Duration time{};
  };
  /// The worst delay in half a second of arrivals, as the time at which time 0 would have arrived.
  struct Delay {
    Clock::time_point since;
    Clock::time_point start;
  };
  struct Track {
    AudioStreamInfo info;
    Duration time{};  ///< of the latest packet
    Clock::time_point latest_start;
    std::deque<Delay> delays;
  };

  static void note_delay(Track& track, Clock::time_point arrival);

  mutable std::mutex mutex_;
  mutable std::condition_variable added_;
  std::deque<Kept> packets_;
  Position first_ = 0;  // of `packets_`
  std::size_t bytes_ = 0;
  std::map<int, Track> tracks_;
};

}  // namespace blitlens
