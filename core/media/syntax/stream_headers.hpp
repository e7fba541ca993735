#pragma once

#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "core/media/io/ffmpeg.hpp"

namespace blitlens {

/// The state that earlier packets set for later ones: parameter sets, a palette, the orientation. A
/// seek skips those packets, so it has to restore this state.
class StreamHeaders {
 public:
  using Shared = std::shared_ptr<const StreamHeaders>;

  /// The headers in force from this packet on. Returns `before` itself if the packet changes
  /// nothing.
  static Shared after(const AVPacket& packet, const AVCodecParameters& stream, Shared before);

  /// Adds these headers to a keyframe's packet. They override the container's headers in `stream`.
  void restore_in(AVPacket& keyframe, const AVCodecParameters& stream) const;

  /// The orientation from H.264's or HEVC's display orientation SEI message, if any.
  const std::optional<Orientation>& orientation() const { return orientation_; }

  /// The number of an HEVC stream's highest temporal sub-layer. Empty if the headers do not tell.
  std::optional<unsigned> top_temporal_layer(const AVCodecParameters& stream) const;

  bool operator==(const StreamHeaders&) const = default;

 private:
  using Buffer = std::vector<std::uint8_t>;
  /// The kinds of stored unit, in the order in which a decoder needs them.
  enum class Kind : std::uint8_t { video_set, sequence_set, picture_set, encoder_version };

  struct SeiMessages {
    bool has_orientation = false;
    bool has_encoder_version = false;
  };

  void read_units(const AVPacket& packet, const AVCodecParameters& stream);
  void read_sei(const Buffer& unit, const AVCodecParameters& stream, SeiMessages& found);

  Buffer palette_;
  Buffer extradata_;  // empty unless the container has sent new extradata
  std::map<std::pair<Kind, unsigned>, Buffer> units_;  // by kind and ID
  std::optional<Orientation> orientation_;
  bool repeats_orientation_ = false;
};

}  // namespace blitlens
