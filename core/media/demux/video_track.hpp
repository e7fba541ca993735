#pragma once

#include <memory>
#include <optional>

#include "core/media/demux/packet_mark.hpp"
#include "core/media/demux/timeline_map.hpp"
#include "core/media/syntax/stream_headers.hpp"

// Describes a video stream and its packets, for files and live inputs alike.
namespace blitlens {

/// A run of packets that one decoder can take: the video stream in one part of a file.
struct VideoTrack {
  std::shared_ptr<Container> part;  ///< null for StillFiles, which FFmpeg does not open
  AVStream* stream = nullptr;
  std::optional<Crop> crop;
  std::optional<Duration> end_of_edits;
  std::optional<Orientation> orientation;  ///< if set, it replaces what FFmpeg reports
  ContainerColour colour;
  std::optional<int> alpha_stream;  ///< the index of another stream that holds the alpha channel
  std::shared_ptr<AVFormatContext> stand_in;  ///< owns `stream` if there is no `part`
};

std::shared_ptr<const VideoTrack> track_in(const std::shared_ptr<Container>& part,
                                           AVStream& stream);

/// The nominal frame rate, or 25 if the stream gives no plausible rate.
Ratio frame_rate_of(AVFormatContext& context, AVStream& stream);

/// `headers` are those in force before the packet. The mark has no `previous_key` and no `image`.
PacketMark mark_of(const SourcePacket& packet, std::int64_t ordinal, StreamHeaders::Shared headers);

bool is_netpbm(AVCodecID codec);

/// Reads the tags of an image packet, and rewrites an image that FFmpeg would misread.
ImageTags inspect_image(AVPacket& packet, AVCodecID codec);

}  // namespace blitlens
