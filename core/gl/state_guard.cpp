#include "core/gl/state_guard.hpp"

#include "core/gl/api.hpp"

namespace blitlens::gl {
namespace {

struct PixelStoreDefault {
  GLenum name;
  GLint value;
};

constexpr auto pixel_store_defaults = std::to_array<PixelStoreDefault>({{GL_UNPACK_ALIGNMENT, 4},
                                                                        {GL_UNPACK_ROW_LENGTH, 0},
                                                                        {GL_UNPACK_SKIP_ROWS, 0},
                                                                        {GL_UNPACK_SKIP_PIXELS, 0},
                                                                        {GL_PACK_ALIGNMENT, 4},
                                                                        {GL_PACK_ROW_LENGTH, 0},
                                                                        {GL_PACK_SKIP_ROWS, 0},
                                                                        {GL_PACK_SKIP_PIXELS, 0}});

/// These and the colour mask could suppress the clearing of a new texture, which Texture relies on.
constexpr std::array<GLenum, 2> switched_off{GL_SCISSOR_TEST, GL_RASTERIZER_DISCARD};

}  // namespace

StateGuard::StateGuard() {
  glGetIntegerv(GL_TEXTURE_BINDING_2D, &texture_);
  glGetIntegerv(GL_PIXEL_PACK_BUFFER_BINDING, &pack_buffer_);
  glGetIntegerv(GL_PIXEL_UNPACK_BUFFER_BINDING, &unpack_buffer_);
  glGetIntegerv(GL_READ_FRAMEBUFFER_BINDING, &read_framebuffer_);
  glGetIntegerv(GL_DRAW_FRAMEBUFFER_BINDING, &draw_framebuffer_);
  glBindBuffer(GL_PIXEL_PACK_BUFFER, 0);
  glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
  for (std::size_t i = 0; const auto [name, value] : pixel_store_defaults) {
    glGetIntegerv(name, &pixel_store_.at(i++));
    glPixelStorei(name, value);
  }
  for (std::size_t i = 0; const GLenum capability : switched_off) {
    is_enabled_.at(i++) = glIsEnabled(capability) == GL_TRUE;
    glDisable(capability);
  }
  glGetBooleani_v(GL_COLOR_WRITEMASK, 0, colour_mask_.data());
  glColorMaski(0, GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
}

StateGuard::~StateGuard() {
  // The caller may have had one of our textures bound, which has been deleted since.
  glBindTexture(GL_TEXTURE_2D, glIsTexture(texture_) == GL_TRUE ? texture_ : 0);
  glBindBuffer(GL_PIXEL_PACK_BUFFER, pack_buffer_);
  glBindBuffer(GL_PIXEL_UNPACK_BUFFER, unpack_buffer_);
  glBindFramebuffer(GL_READ_FRAMEBUFFER, read_framebuffer_);
  glBindFramebuffer(GL_DRAW_FRAMEBUFFER, draw_framebuffer_);
  for (std::size_t i = 0; const PixelStoreDefault& parameter : pixel_store_defaults) {
    glPixelStorei(parameter.name, pixel_store_.at(i++));
  }
  for (std::size_t i = 0; const GLenum capability : switched_off) {
    if (is_enabled_.at(i++)) {
      glEnable(capability);
    }
  }
  const auto [red, green, blue, alpha] = colour_mask_;
  glColorMaski(0, red, green, blue, alpha);
}

}  // namespace blitlens::gl
