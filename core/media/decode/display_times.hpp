#pragma once

#include <cstdint>
#include <map>
#include <optional>

#include "core/media/demux/packet_mark.hpp"

namespace blitlens {

/// Tracks the media times of the packets that are inside a decoder, and assigns them to the frames
/// that come out. Usually a frame gets its own packet's time. A file with B-frames and no
/// composition offsets has its timestamps in decoding order, though, and then each frame gets the
/// earliest time that is waiting.
class DisplayTimes {
 public:
  void add(const PacketMark& packet);
  /// Returns the time for the frame decoded from `packet`. `may_be_reordered` says that the frame
  /// is a B-frame, which can come out before frames that went in earlier.
  std::optional<Duration> take(const PacketMark& packet, bool may_be_reordered);
  /// Call once the decoder has returned its last frame. Any packet still waiting counts as missed.
  void finish();

  bool is_empty() const { return waiting_.empty(); }
  /// Whether any frame has failed to come out when it was due, or has come out in the wrong order.
  bool has_missed_a_frame() const { return has_missed_a_frame_; }

 private:
  std::map<std::int64_t, Duration> waiting_;  // by packet ordinal
  std::optional<Duration> latest_;
  std::optional<std::int64_t> last_reordered_;  // the ordinal of a packet whose time went back
  bool has_missed_a_frame_ = false;
};

}  // namespace blitlens
