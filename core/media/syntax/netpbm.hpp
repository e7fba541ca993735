#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace blitlens {

/// The header of a PGM, PPM or PAM image whose samples FFmpeg would scale, because its maxval, the
/// value of white, is neither 255 nor 65535.
class NetpbmHeader {
 public:
  /// Empty for any other image. `image` may end after the header.
  static std::optional<NetpbmHeader> of(std::span<const std::uint8_t> image);

  /// The depth whose white is the maxval, or else 8 or 16, which exports keep without scaling.
  int depth() const;
  /// Empty if the maxval is white at that depth.
  std::string warning() const;
  /// The image with a maxval of 255 or 65535, so that FFmpeg leaves its samples as they are. Only
  /// alpha is scaled, to `depth`, so that opaque pixels stay opaque.
  std::vector<std::uint8_t> unscaled(std::span<const std::uint8_t> image) const;

 private:
  bool has_alpha() const { return channels_ == 2 || channels_ == 4; }
  unsigned full_scale() const { return (1U << depth()) - 1; }

  unsigned maxval_ = 0;
  unsigned channels_ = 0;  // PAM only
  // Offsets in the image.
  std::size_t maxval_start_ = 0;
  std::size_t maxval_end_ = 0;
  std::size_t samples_start_ = 0;
};

}  // namespace blitlens
