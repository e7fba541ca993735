#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "core/media/demux/demuxer.hpp"

namespace blitlens {

/// A frame as it is known from its packet, without decoding.
struct ScannedFrame {
  std::int64_t ordinal = 0;
  Duration time{};  ///< in media time
  Duration duration{};
  std::shared_ptr<const PacketMark> key;  ///< the packet's full mark for a keyframe; otherwise null
  bool is_broken = false;                 ///< the packet is malformed, and will not decode
  std::int32_t bytes = 0;
};

using ScanListener = std::function<void(const std::vector<ScannedFrame>&)>;

/// Reads a stream to its end without decoding, and returns its frames in display order. Empty if
/// `give_up` returns true, or if there is any doubt about which frames exist or about their order.
/// If a scan takes long, `on_progress` is called now and then with the frames found so far.
std::vector<ScannedFrame> scan_packets(Demuxer& demuxer, const std::function<bool()>& give_up,
                                       const ScanListener& on_progress = {});

}  // namespace blitlens
