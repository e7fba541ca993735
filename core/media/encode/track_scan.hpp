#pragma once

#include <functional>
#include <set>
#include <stop_token>
#include <vector>

#include "core/media/decode/sound_decoder.hpp"
#include "core/media/demux/packet_reader.hpp"

namespace blitlens {

/// What a scan of the whole file shows about an audio, subtitle or data track. The header is not
/// enough: a broadcast's track may begin late, change its format, or move to another stream.
struct ScannedTrack {
  std::set<TrackId> ids;             ///< several, if the track moves to another stream
  std::shared_ptr<Container> part;   ///< owns `stream`
  const AVStream* stream = nullptr;  ///< the stream in which the track begins
  /// The codec parameters at the start. If the audio format changes, these have the highest sample
  /// rate and the most channels.
  ffmpeg::ParametersPtr coded;
  Duration packet_duration{};  ///< for audio packets that carry no duration
  std::int64_t packets = 0;
  std::optional<Duration> start;  ///< in media time
  Duration end{};
  bool has_gaps = false;
  bool changes_format = false;
  unsigned first_format_bits = 0;  ///< from the header of an audio packet, if it has one
};

/// Scans the packets that `next` gives, until it gives none. Tracks without a packet are not
/// listed.
std::vector<ScannedTrack> scan_tracks(const std::function<std::optional<SourcePacket>()>& next);
/// Reads to the end of the file, unless it is stopped.
std::vector<ScannedTrack> scan_tracks(PacketReader& reader, const std::stop_token& stop);

/// Whether an audio packet has the format with which the track began.
bool has_first_format(const SourcePacket& packet, const ScannedTrack& track);
/// Whether a broadcast has moved a track's audio, which ended at `end`, to this packet's stream.
bool continues(const SourcePacket& packet, const ScannedTrack& earlier, Duration end);

}  // namespace blitlens
