#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>

#include "core/gl/program.hpp"
#include "core/gl/texture.hpp"

namespace blitlens::gl {

/// A rectangle of whole device pixels: either a plain colour, or an unscaled image of the atlas
/// that is multiplied by the colour.
struct Sprite {
  Rect area;
  Point source{-1, -1};                  ///< the image's corner in the atlas; negative for none
  std::array<std::uint8_t, 4> colour{};  ///< RGBA, premultiplied
};

/// Blends any number of sprites over the bound framebuffer, with one draw call. Use it only with
/// the GL context that created it.
class SpritePass {
 public:
  static constexpr Size atlas_size{2048, 2048};

  SpritePass();

  /// Copies premultiplied RGBA8 rows without padding into the atlas, and returns their corner
  /// there. Empty if there is no room.
  std::optional<Point> store(Size size, const void* pixels);
  /// Lets `store` overwrite all earlier images.
  void clear_atlas();

  /// Draws the sprites in order, and only within `clip`. Changes the viewport.
  void draw(std::span<const Sprite> sprites, const Rect& clip, Size viewport) const;

 private:
  Program program_;
  Name vertex_array_ = empty_vertex_array();
  Name buffer_;
  Texture atlas_{atlas_size};
  // The atlas is filled in rows.
  Point next_;
  int row_height_ = 0;
};

}  // namespace blitlens::gl
