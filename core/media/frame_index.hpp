#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <stop_token>
#include <vector>

#include "core/image/frame.hpp"
#include "core/media/damage.hpp"
#include "core/media/input.hpp"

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
  /// The one in force, where the container sends a palette only when it changes.
  std::shared_ptr<const std::vector<std::uint8_t>> palette;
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
  bool is_complete = true;  ///< otherwise more frames follow
  bool is_decoded = false;  ///< otherwise it goes by the packets alone
  Damage damage;            ///< as far as those show it

  FrameNumber count() const { return std::ssize(packets); }
  /// The last seek point at or before the frame, or null.
  const SeekPoint* seek_point_for(FrameNumber number) const;
};

using SharedIndex = std::shared_ptr<const FrameIndex>;

/// Takes about as long as reading the file. Null if stopped, or if the packets alone do not tell
/// which frames come out. Damage that only a decoder can see escapes it; see FrameReader.
SharedIndex index_by_scanning(const Input& input, const std::stop_token& stop = {});

/// Always exact, and takes as long as decoding the file in software. Null if stopped. Meanwhile
/// `on_progress` gets incomplete ones.
SharedIndex index_by_decoding(const Input& input, const std::stop_token& stop = {},
                              const std::function<void(SharedIndex)>& on_progress = {});

/// By scanning, or else by decoding.
SharedIndex index_of(const Input& input);

}  // namespace blitlens
