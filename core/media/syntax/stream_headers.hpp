#pragma once

#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "core/media/io/ffmpeg.hpp"

namespace blitlens {

/// What earlier packets have said that holds for later ones: parameter sets, a palette, the
/// orientation. A seek passes those packets over, so it has to restore this.
class StreamHeaders {
 public:
  using Shared = std::shared_ptr<const StreamHeaders>;

  /// Those in force from this packet on. The same object if it changes nothing.
  static Shared after(const AVPacket& packet, const AVCodecParameters& stream, Shared before);

  /// Makes a keyframe bring these along. `stream` has the container's own, which they override.
  void restore_in(AVPacket& keyframe, const AVCodecParameters& stream) const;

  /// By H.264's or HEVC's display orientation message.
  const std::optional<Orientation>& orientation() const { return orientation_; }

  bool operator==(const StreamHeaders&) const = default;

 private:
  using Buffer = std::vector<std::uint8_t>;
  /// In the order in which a decoder needs them.
  enum class Kind : std::uint8_t { video_set, sequence_set, picture_set, encoder_version };

  struct SeiMessages {
    bool has_orientation = false;
    bool has_encoder_version = false;
  };

  void read_units(const AVPacket& packet, const AVCodecParameters& stream);
  void read_sei(const Buffer& unit, const AVCodecParameters& stream, SeiMessages& found);

  Buffer palette_;
  Buffer extradata_;                                   // if the container has changed it
  std::map<std::pair<Kind, unsigned>, Buffer> units_;  // by kind and ID
  std::optional<Orientation> orientation_;
  bool repeats_orientation_ = false;
};

}  // namespace blitlens
