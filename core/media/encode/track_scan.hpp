#pragma once

#include <set>
#include <stop_token>
#include <vector>

#include "core/media/demux/packet_reader.hpp"

namespace blitlens {

/// What reading a whole file shows of a track of sound, subtitles or data. A header does not tell:
/// a broadcast's track may begin late, change its format, or move to another stream.
struct ScannedTrack {
  std::set<TrackId> ids;             ///< more than one if it moves
  std::shared_ptr<Container> part;   ///< which owns the next
  const AVStream* stream = nullptr;  ///< where it begins
  /// As it begins. For sound that changes, with its highest rate and most channels.
  ffmpeg::ParametersPtr coded;
  Duration packet_duration{};  ///< of sound, for packets that do not say
  std::int64_t packets = 0;
  std::optional<Duration> start;  ///< in media time
  Duration end{};
  bool has_gaps = false;
  bool changes_format = false;
};

/// Reads to the end, unless it is stopped. Tracks without a packet are not listed.
std::vector<ScannedTrack> scan_tracks(PacketReader& reader, const std::stop_token& stop);

}  // namespace blitlens
