#pragma once

#include <stop_token>
#include <vector>

#include "core/media/demuxer.hpp"

namespace blitlens {

/// Reads a stream to its end without decoding, and gives the packets that will become frames, in
/// display order. Empty if stopped, or if anything casts doubt on the answer.
std::vector<PacketMark> scan_packets(Demuxer& demuxer, const std::stop_token& stop);

}  // namespace blitlens
