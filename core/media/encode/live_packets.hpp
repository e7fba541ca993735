#pragma once

#include <condition_variable>
#include <deque>
#include <map>
#include <mutex>
#include <vector>

#include "core/media/demux/live_demuxer.hpp"

namespace blitlens {

/// Holds a live input's sound, subtitles and data from their arrival until the video that goes with
/// them has been encoded. It is thread-safe, and its memory is bounded. Times are media times.
class LivePackets : Immovable {
 public:
  /// With `keeps_packets` false, only the first video packet is kept.
  explicit LivePackets(bool keeps_packets) : keeps_packets_(keeps_packets) {}

  /// Takes every packet of the input, including the video's.
  void add(const LivePacket& packet);

  /// The video's first packet, whose `part` describes the streams. Empty if none has come.
  std::optional<SourcePacket> first_video() const;
  /// Waits until each of these tracks has a packet from `time` on. Gives up after a second or so.
  void wait_for(const std::vector<TrackId>& tracks, Duration time);
  /// Copies of the packets that are waiting.
  std::vector<SourcePacket> waiting() const;
  /// Removes the packets before `time`, and returns them in the order of their arrival.
  std::vector<SourcePacket> take_before(Duration time);
  /// Whether packets have been dropped, because the video was too far behind them.
  bool has_overflowed() const;

 private:
  struct Queued {
    SourcePacket packet;
    Duration time;  ///< the previous packet's, if this one has none
  };

  const bool keeps_packets_;
  mutable std::mutex mutex_;  // guards the rest
  std::condition_variable arrived_;
  std::optional<SourcePacket> first_video_;
  std::map<TrackId, Duration> latest_;
  std::deque<Queued> queue_;
  std::size_t bytes_ = 0;
  bool has_overflowed_ = false;
};

}  // namespace blitlens
