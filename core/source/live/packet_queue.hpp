#pragma once

#include <deque>
#include <functional>
#include <memory>

#include "core/media/demux/live_demuxer.hpp"

namespace blitlens {

/// The packets that wait for one decoder of a live input. It also keeps those since the keyframe
/// that the latest frame depends on, so that another decoder can take over at once. A copy shares
/// the packets. Not thread-safe.
class PacketQueue {
 public:
  /// Null marks a break in the stream, at which the decoder must give up the frames that it holds.
  using Packet = std::shared_ptr<const LivePacket>;

  void push(Packet packet);
  bool is_empty() const { return next_ == entries_.size(); }
  /// The next packet, of any stream. The queue must not be empty.
  Packet pop();

  /// The memory and the playing time of the packets that are waiting.
  std::size_t bytes() const { return waiting_bytes_; }
  Duration duration() const { return waiting_duration_; }
  /// When the next packet arrived, or `never`.
  Clock::time_point oldest_arrival() const;

  /// Says that the frames up to `time` are done with.
  void release_up_to(Duration time);
  /// Goes back to the keyframe before the first frame that is not done with. If that is no longer
  /// kept, goes on to the next keyframe.
  void rewind();

  /// Discards the packets before the latest keyframe up to `time` that is waiting, if there is one.
  void skip_to_latest_key(Duration time = Duration::max());
  /// Discards all packets, and the video that follows until its next keyframe.
  void skip_to_coming_key();
  /// Whether video has been skipped since the last call, so that the decoder must be flushed.
  bool take_skip();
  /// How many video packets have been skipped.
  std::int64_t skipped() const { return skipped_; }

  /// Calls `visit` with every packet that is kept, in order.
  void for_each(const std::function<void(const LivePacket&)>& visit) const;

 private:
  struct Entry {
    Packet packet;
    std::size_t bytes = 0;
    Duration duration{};  ///< zero unless it is video
    bool was_popped = false;

    bool is_key() const { return packet && packet->is_key(); }
  };

  void advance();
  void forget_before(std::size_t index);
  void skip_to(std::size_t index);

  std::deque<Entry> entries_;
  std::size_t next_ = 0;  // the entries before this one are kept for `rewind`
  std::size_t bytes_ = 0;
  std::size_t waiting_bytes_ = 0;
  Duration waiting_duration_{};
  int key_patience_ = 0;  // how many more video packets to discard, unless a keyframe comes
  bool has_skipped_ = false;
  std::int64_t skipped_ = 0;
};

}  // namespace blitlens
