#pragma once

#include <cstdint>
#include <map>
#include <optional>

#include "core/media/demux/packet_mark.hpp"

namespace blitlens {

/// The media times of the packets that are inside a decoder. Mostly a frame gets its own packet's.
/// But a file with B-frames and no composition offsets has its timestamps in decoding order, and
/// then each frame that comes out gets the earliest.
class DisplayTimes {
 public:
  void add(const PacketMark& packet);
  /// For a frame of this packet. `may_be_reordered` says that it is a B-frame, which can come out
  /// before frames that went in earlier.
  std::optional<Duration> take(const PacketMark& packet, bool may_be_reordered);
  /// For when the decoder has given all that it will.
  void finish();

  bool is_empty() const { return waiting_.empty(); }
  /// Whether any frame has failed to come out when it was due, or has come out of turn.
  bool has_missed_a_frame() const { return has_missed_a_frame_; }

 private:
  std::map<std::int64_t, Duration> waiting_;  // by ordinal
  std::optional<Duration> latest_;
  std::optional<std::int64_t> last_reordered_;  // the ordinal of a packet whose time went back
  bool has_missed_a_frame_ = false;
};

}  // namespace blitlens
