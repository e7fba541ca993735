#include "core/gl/framebuffer.hpp"

#include "core/gl/api.hpp"

namespace blitlens::gl {

Framebuffer::Framebuffer(const Texture& texture)
    : name_(
          Name::generate(glGenFramebuffers, [](GLuint name) { glDeleteFramebuffers(1, &name); })) {
  glGetIntegerv(GL_FRAMEBUFFER_BINDING, &bound_before_);
  glBindFramebuffer(GL_FRAMEBUFFER, name_.get());
  glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, Texture::target, texture.name(), 0);
}

Framebuffer::~Framebuffer() {
  glBindFramebuffer(GL_FRAMEBUFFER, bound_before_);
}

unsigned rgba8_draw_texture() {
  const auto attachment = [](GLenum property) {
    GLint value = 0;
    glGetFramebufferAttachmentParameteriv(GL_DRAW_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, property,
                                          &value);
    return value;
  };
  GLint framebuffer = 0;
  GLint samples = 0;
  glGetIntegerv(GL_DRAW_FRAMEBUFFER_BINDING, &framebuffer);
  glGetIntegerv(GL_SAMPLES, &samples);
  if (framebuffer == 0 || samples > 0 ||
      attachment(GL_FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE) != GL_TEXTURE) {
    return 0;
  }
  const GLuint texture = attachment(GL_FRAMEBUFFER_ATTACHMENT_OBJECT_NAME);
  GLint format = 0;
  glBindTexture(GL_TEXTURE_2D, texture);
  glGetTexLevelParameteriv(GL_TEXTURE_2D, 0, GL_TEXTURE_INTERNAL_FORMAT, &format);
  glBindTexture(GL_TEXTURE_2D, 0);
  return format == GL_RGBA8 ? texture : 0;
}

}  // namespace blitlens::gl
