#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include "core/base/time.hpp"
#include "core/image/frame.hpp"
#include "core/media/syntax/image_tags.hpp"

namespace blitlens {

class StreamHeaders;

/// Where a video packet lies in the file, and enough detail to recognise it after a seek.
struct PacketPlace {
  std::int64_t part = 0;       ///< the recording's byte offset, in a concatenated file
  std::int64_t position = -1;  ///< the packet's byte offset within that recording
  std::int64_t pts = 0;        ///< `pts` and `dts` are as the file stores them
  std::int64_t dts = 0;
  int size = 0;
  std::optional<Duration> shift;  ///< added to those timestamps to get media time
};

/// What is known about a video packet without decoding it. It is enough to start decoding there.
struct PacketMark {
  std::int64_t ordinal = -1;  ///< counted from the start of the stream, in decoding order
  PacketPlace place;
  std::optional<Duration> time;  ///< the packet's pts in media time
  std::optional<Duration> decoding_time;
  Duration duration{};  ///< 0 if it is not known
  bool is_key = false;
  bool is_hidden = false;  ///< an edit list hides the packet, or it holds no picture
  /// The stream headers in force, including any in this packet. Null for raw frames and images,
  /// which need none.
  std::shared_ptr<const StreamHeaders> headers;
  /// For a keyframe, the previous keyframe. Null if every frame is a keyframe.
  std::shared_ptr<const PacketMark> previous_key;
  ImageTags image;  ///< for a packet that is a whole image file
};

/// A keyframe from whose packet the decoder can produce that frame and all later frames.
struct SeekPoint {
  FrameNumber number = 0;
  PacketMark packet;
};

}  // namespace blitlens
