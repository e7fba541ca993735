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
#include "core/media/io/media_info.hpp"

namespace blitlens {

/// Lists every frame of a file, and the points where decoding can start. The index defines the
/// frame numbers: a listed frame that fails to decode keeps its number.
class FrameIndex {
 public:
  FrameIndex() = default;
  /// An index for raw frames and images, whose positions and times are computed rather than stored.
  FrameIndex(FrameNumber count, Ratio rate) : count_(count), steady_rate_(rate) {}

  /// Adds a frame. `key` is null unless decoding can start at it.
  void append(std::int64_t packet, Duration time, Duration duration, const PacketMark* key,
              std::int32_t bytes = 0);

  FrameNumber count() const { return count_; }
  /// The ordinal of the frame's packet.
  std::int64_t packet_of(FrameNumber number) const;
  /// The size of the frame's packet. 0 for raw frames and images.
  std::int32_t bytes_of(FrameNumber number) const { return steady_rate_ ? 0 : bytes_.at(number); }
  /// Whether the frames are raw or images, which have no timestamps.
  bool is_of_plain_frames() const { return steady_rate_.has_value(); }
  /// When the frame starts. For `count()`, when the last frame ends.
  Duration time_of(FrameNumber number) const;
  Duration length() const { return time_of(count_); }
  /// The frame that is on screen at `time`: 0 before the start, and `count()` from `length()` on.
  /// A frame's time finds that frame even after it was rounded to milliseconds for display.
  FrameNumber frame_at(Duration time) const;

  /// The last seek point at or before the frame.
  std::optional<SeekPoint> seek_point_for(FrameNumber number) const;
  /// The number of the first seek point at or after the frame.
  std::optional<FrameNumber> next_seek_point(FrameNumber number) const;

  bool is_complete = true;  ///< false if the file has more frames than are listed so far
  /// Set for the part that a scan of the packets has listed so far. If the scan fails further on,
  /// decoding may number these frames differently, so a FrameReader ignores such an index.
  bool is_provisional = false;
  Duration origin{};  ///< the media time of frame 0
  Damage damage;      ///< the damage found while indexing
  /// Like MediaInfo::audio_streams, but also those that begin later in the file.
  std::vector<AudioStreamInfo> audio_streams;

 private:
  FrameNumber count_ = 0;
  std::optional<Ratio> steady_rate_;  // if set, the vectors are not used
  std::vector<std::int64_t> packets_;
  std::vector<std::int32_t> bytes_;
  std::vector<Duration> times_{Duration{}};
  std::vector<SeekPoint> seek_points_;
};

using SharedIndex = std::shared_ptr<const FrameIndex>;

/// A file's audio streams, as far as they are known. The index may be partial or null.
inline const std::vector<AudioStreamInfo>& audio_streams_of(const MediaInfo& info,
                                                            const SharedIndex& index) {
  const bool has_more = index && index->audio_streams.size() > info.audio_streams.size();
  return has_more ? index->audio_streams : info.audio_streams;
}

/// Builds an index from the packets, without decoding. Blocks for about as long as reading the file
/// takes. Null if stopped, or if the packets alone do not show which frames there are.
SharedIndex index_by_scanning(const Input& input, const std::stop_token& stop = {});
/// Like `index_by_scanning`, but does not add the file's name to errors.
/// A long scan calls `on_progress` with provisional indexes.
SharedIndex scan_for_index(const Input& input, const std::function<bool()>& give_up,
                           const std::function<void(SharedIndex)>& on_progress = {});

/// Builds an index by scanning, or else by decoding the whole file in software. Blocks until done,
/// and returns null if stopped. Meanwhile it calls `on_progress` now and then with a partial index.
SharedIndex index_of(const Input& input, const std::stop_token& stop = {},
                     const std::function<void(SharedIndex)>& on_progress = {});

}  // namespace blitlens
