#pragma once

#include <optional>

#include "core/gl/program.hpp"
#include "core/gl/texture.hpp"
#include "core/image/view_settings.hpp"

namespace blitlens::gl {

/// The shaders that compare two pictures for display. Each writes `area` of its target, needs GL's
/// default state and changes the viewport. Each is compiled on its first use, which may throw. Use
/// it only with the GL context that created it.
class ComparisonPass {
 public:
  /// A texture, and what turns it upright.
  struct Oriented {
    const Texture& texture;
    Orientation orientation;
  };
  /// Writes the source's values into the target, so that the two are the same picture when upright.
  void align(const Oriented& source, const Oriented& target, const Rect& area);

  /// The size of the SSIM map of a picture: one texel for every four pixels along each axis.
  static Size map_size(Size picture);
  /// Writes a map of two textures of one size, in the colours of `ssim_scale`. `range` holds the
  /// texture values that count as black and white. Channel::all compares luma.
  void map_ssim(const Texture& one, const Texture& other, Channel channel, const ValueRange& range,
                const Texture& target, const Rect& area);

 private:
  void draw(const Texture& target, const Rect& area) const;

  std::optional<Program> aligning_;
  std::optional<Program> mapping_;
  Name vertex_array_ = empty_vertex_array();
};

}  // namespace blitlens::gl
