#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "core/media/demux/demuxer.hpp"

namespace blitlens {

/// A packet that stands for a frame.
struct ScannedFrame {
  std::int64_t ordinal = 0;
  Duration time{};  ///< in media time
  Duration duration{};
  std::shared_ptr<const PacketMark> key;  ///< the whole mark, if it is a keyframe
  bool is_broken = false;                 ///< so that it will not decode
};

/// Reads a stream to its end without decoding, and gives its frames in display order. Empty if
/// `give_up` says so, or if anything casts doubt on which frames there are or on their order.
std::vector<ScannedFrame> scan_packets(Demuxer& demuxer, const std::function<bool()>& give_up);

}  // namespace blitlens
