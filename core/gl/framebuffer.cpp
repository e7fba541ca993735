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

}  // namespace blitlens::gl
