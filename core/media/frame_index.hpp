#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <stop_token>
#include <vector>

#include "core/image/frame.hpp"

namespace blitlens {

/// Enough about a packet to find it again and be sure that it is the same one.
struct PacketMark {
  std::int64_t ordinal = -1;  ///< counted from the start of the stream, in decoding order
  std::int64_t position = -1;
  std::int64_t pts = 0;
  std::int64_t dts = 0;
  std::int64_t duration = 0;
  int size = 0;
  bool is_key = false;
};

/// A keyframe: decoding from its packet yields it and all later frames.
struct SeekPoint {
  FrameNumber number = 0;
  PacketMark packet;
};

/// Every frame that a file yields, and the places where decoding can start.
struct FrameIndex {
  std::vector<std::int64_t> packets;  ///< for each frame, the ordinal of its packet
  std::vector<Duration> times;        ///< one per frame, and last the end of the last frame
  std::vector<SeekPoint> seek_points;

  FrameNumber count() const { return std::ssize(packets); }
  /// The last seek point at or before the frame, or null.
  const SeekPoint* seek_point_for(FrameNumber number) const;
};

/// Reads the packets' timestamps where those say for certain which frames come out and in what
/// order, which takes about as long as reading the file. Otherwise it decodes the whole stream.
/// Empty if stopped.
std::optional<FrameIndex> build_index(const std::filesystem::path& path,
                                      const std::stop_token& stop = {});

}  // namespace blitlens
