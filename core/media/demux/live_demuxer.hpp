#pragma once

#include <chrono>
#include <memory>
#include <optional>
#include <stop_token>

#include "core/media/demux/demuxer.hpp"
#include "core/media/io/input_kind.hpp"

namespace blitlens {

struct LiveOptions {
  /// How long a server may take to answer. A pipe, or a URL that listens, waits for ever.
  Duration connect_timeout = std::chrono::seconds(5);
  /// How long a server or camera may send nothing before that is a failure. A pipe waits for ever.
  Duration silence_timeout = std::chrono::seconds(10);
  /// A growing file ends once it has not grown for this long, and nothing has it open for writing.
  Duration growth_timeout = std::chrono::seconds(3);
};

/// A packet of a live input. It refers to nothing that changes, so any thread may use it, also
/// after the LiveDemuxer is gone.
struct LivePacket {
  /// Its `part` describes the streams, and is replaced when they change. Media time is 0 at the
  /// first video keyframe, and is continuous where the sender's clock jumps.
  SourcePacket source;
  std::shared_ptr<const VideoTrack> video;  ///< null unless the packet is of the chosen video
  PacketMark mark;                          ///< only for the video
  Clock::time_point arrival;

  bool is_video() const { return video != nullptr; }
  bool is_key() const { return is_video() && mark.is_key; }
  /// A copy that shares the packet's data.
  LivePacket clone() const;
};

/// Reads a live input once and in order: the packets of one video stream, and of the sound,
/// subtitles and data that go with it. It has no thread. It reads ahead only where the timestamps
/// jump in an input that is not in real time. For one thread at a time. Its Errors do not name the
/// input.
class LiveDemuxer : Immovable {
 public:
  /// Connects, and blocks until the streams are known. `stop` ends this and every later wait within
  /// a tenth of a second, and for good. Throws if opening fails or is stopped: Unreachable if
  /// trying again may help.
  LiveDemuxer(const Input& input, const std::stop_token& stop, const LiveOptions& options = {});
  ~LiveDemuxer();

  InputKind kind() const;
  /// What was known at the start. A stream that was joined between keyframes may have a size of 0.
  const MediaInfo& info() const;
  /// The video as it was at the start. Its `part` describes all the streams.
  const std::shared_ptr<const VideoTrack>& track() const;

  /// Blocks until the next packet has arrived. The first video packet is a keyframe, if the stream
  /// has any. Empty after a stop, and once the sender has closed the stream, which a server that
  /// dies also does. Throws if the connection fails or stays silent, or a growing file is replaced.
  std::optional<LivePacket> next();
  /// Whether the input has ended in the middle of a frame.
  bool ends_early() const;

 private:
  class Reader;
  std::unique_ptr<Reader> reader_;
};

}  // namespace blitlens
