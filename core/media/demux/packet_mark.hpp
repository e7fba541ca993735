#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include "core/base/time.hpp"
#include "core/image/frame.hpp"

namespace blitlens {

class StreamHeaders;

/// Where a video packet was found, and enough about it to be sure that it is the same one.
struct PacketPlace {
  std::int64_t part = 0;       ///< the offset of the recording, in a file joined from several
  std::int64_t position = -1;  ///< within that
  std::int64_t pts = 0;        ///< as the file has it, as is the next
  std::int64_t dts = 0;
  int size = 0;
  std::optional<Duration> shift;  ///< from those to media time
};

/// What is known about a video packet without decoding it. It is enough to start decoding there.
struct PacketMark {
  std::int64_t ordinal = -1;  ///< counted from the start of the stream, in decoding order
  PacketPlace place;
  std::optional<Duration> time;  ///< its pts in media time
  std::optional<Duration> decoding_time;
  Duration duration{};  ///< 0 if it is not known
  bool is_key = false;
  bool is_hidden = false;  ///< by an edit list, or because it holds no picture
  /// Those in force, with this packet's own. Null for raw frames and images, which need none.
  std::shared_ptr<const StreamHeaders> headers;
  /// For a keyframe, the one before it. Null where every frame is one.
  std::shared_ptr<const PacketMark> previous_key;
};

/// A keyframe: decoding from its packet yields it and all later frames.
struct SeekPoint {
  FrameNumber number = 0;
  PacketMark packet;
};

}  // namespace blitlens
