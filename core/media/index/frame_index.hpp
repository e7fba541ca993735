#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <stop_token>
#include <vector>

#include "core/image/frame.hpp"
#include "core/media/demux/packet_mark.hpp"
#include "core/media/io/damage.hpp"
#include "core/media/io/input.hpp"

namespace blitlens {

/// Every frame of a file, and the places where decoding can start. It says what frame N is: a frame
/// that it lists and that does not decode keeps its number.
class FrameIndex {
 public:
  FrameIndex() = default;
  /// For raw frames and images, whose places and times are arithmetic and take no memory.
  FrameIndex(FrameNumber count, Ratio rate) : count_(count), steady_rate_(rate) {}

  /// Adds a frame. `key` is null unless decoding can start at it.
  void append(std::int64_t packet, Duration time, Duration duration, const PacketMark* key);

  FrameNumber count() const { return count_; }
  /// The ordinal of the frame's packet.
  std::int64_t packet_of(FrameNumber number) const;
  /// For `count()`, the end of the last frame.
  Duration time_of(FrameNumber number) const;
  Duration length() const { return time_of(count_); }

  /// The last seek point at or before the frame.
  std::optional<SeekPoint> seek_point_for(FrameNumber number) const;
  /// The number of the first seek point at or after the frame.
  std::optional<FrameNumber> next_seek_point(FrameNumber number) const;

  bool is_complete = true;  ///< otherwise more frames follow
  Duration origin{};        ///< the media time of frame 0
  Damage damage;            ///< as far as making the index has shown it

 private:
  FrameNumber count_ = 0;
  std::optional<Ratio> steady_rate_;  // if so, the vectors are not used
  std::vector<std::int64_t> packets_;
  std::vector<Duration> times_{Duration{}};
  std::vector<SeekPoint> seek_points_;
};

using SharedIndex = std::shared_ptr<const FrameIndex>;

/// Takes about as long as reading the file. Null if stopped, or if the packets alone do not tell
/// which frames there are.
SharedIndex index_by_scanning(const Input& input, const std::stop_token& stop = {});
/// The same, for a caller that names the file in its errors by itself.
SharedIndex scan_for_index(const Input& input, const std::function<bool()>& give_up);

/// By scanning, or else by decoding the file in software. Null if stopped. Meanwhile `on_progress`
/// gets incomplete ones.
SharedIndex index_of(const Input& input, const std::stop_token& stop = {},
                     const std::function<void(SharedIndex)>& on_progress = {});

}  // namespace blitlens
