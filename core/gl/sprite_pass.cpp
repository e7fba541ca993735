#include "core/gl/sprite_pass.hpp"

#include <algorithm>
#include <cstddef>

#include "core/gl/api.hpp"
#include "embedded/sprite_fragment.hpp"
#include "embedded/sprite_vertex.hpp"

namespace blitlens::gl {
namespace {

void describe_sprite_field(GLuint location, GLint count, GLenum type, std::size_t offset) {
  glEnableVertexAttribArray(location);
  // NOLINTNEXTLINE(performance-no-int-to-ptr): GL takes an offset into the buffer as a pointer
  const auto* start = reinterpret_cast<const void*>(offset);
  glVertexAttribPointer(location, count, type, type == GL_UNSIGNED_BYTE ? GL_TRUE : GL_FALSE,
                        sizeof(Sprite), start);
  glVertexAttribDivisor(location, 1);
}

}  // namespace

SpritePass::SpritePass()
    : program_(embedded::sprite_vertex, {embedded::sprite_fragment}),
      buffer_(Name::generate(glGenBuffers, [](GLuint name) { glDeleteBuffers(1, &name); })) {
  glBindVertexArray(vertex_array_.get());
  glBindBuffer(GL_ARRAY_BUFFER, buffer_.get());
  describe_sprite_field(0, 4, GL_INT, offsetof(Sprite, area));
  describe_sprite_field(1, 2, GL_INT, offsetof(Sprite, source));
  describe_sprite_field(2, 4, GL_UNSIGNED_BYTE, offsetof(Sprite, colour));
  glBindBuffer(GL_ARRAY_BUFFER, 0);
  glBindVertexArray(0);
}

std::optional<Point> SpritePass::store(Size size, const void* pixels) {
  if (next_.x + size.width > atlas_size.width) {
    next_ = {0, next_.y + row_height_};
    row_height_ = 0;
  }
  if (size.width > atlas_size.width || next_.y + size.height > atlas_size.height) {
    return std::nullopt;
  }
  const Point corner = next_;
  bind_texture(0, atlas_.name());
  glTexSubImage2D(Texture::target, 0, corner.x, corner.y, size.width, size.height, GL_RGBA,
                  GL_UNSIGNED_BYTE, pixels);
  bind_texture(0, 0);
  next_.x += size.width;
  row_height_ = std::max(row_height_, size.height);
  return corner;
}

void SpritePass::clear_atlas() {
  next_ = {};
  row_height_ = 0;
}

void SpritePass::draw(std::span<const Sprite> sprites, const Rect& clip, Size viewport) const {
  if (sprites.empty()) {
    return;
  }
  glBindBuffer(GL_ARRAY_BUFFER, buffer_.get());
  glBufferData(GL_ARRAY_BUFFER, static_cast<GLsizeiptr>(sprites.size_bytes()), sprites.data(),
               GL_STREAM_DRAW);
  glBindBuffer(GL_ARRAY_BUFFER, 0);

  program_.use();
  program_.set("viewport", viewport.width, viewport.height);
  bind_texture(0, atlas_.name());
  glBindVertexArray(vertex_array_.get());
  glViewport(0, 0, viewport.width, viewport.height);
  glEnable(GL_SCISSOR_TEST);
  glScissor(clip.x, viewport.height - clip.y - clip.size.height, clip.size.width, clip.size.height);
  glEnable(GL_BLEND);
  glBlendFuncSeparate(GL_ONE, GL_ONE_MINUS_SRC_ALPHA, GL_ZERO, GL_ONE);
  glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, static_cast<GLsizei>(sprites.size()));
  glDisable(GL_BLEND);
  glDisable(GL_SCISSOR_TEST);
  glBindVertexArray(0);
  bind_texture(0, 0);
  glUseProgram(0);
}

}  // namespace blitlens::gl
