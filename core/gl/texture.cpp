#include "core/gl/texture.hpp"

#include <array>

#include "core/gl/api.hpp"
#include "core/gl/framebuffer.hpp"

namespace blitlens::gl {

static_assert(Texture::target == GL_TEXTURE_2D);

Texture::Texture(Size size)
    : name_(Name::generate(glGenTextures, [](GLuint name) { glDeleteTextures(1, &name); })),
      size_(size) {
  check_fits(size);
  check("creating a texture", [&] {
    glBindTexture(target, name());
    glTexParameteri(target, GL_TEXTURE_MAX_LEVEL, 0);
    glTexParameteri(target, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    glTexParameteri(target, GL_TEXTURE_MAG_FILTER, GL_LINEAR);
    glTexParameteri(target, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    glTexParameteri(target, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    glTexImage2D(target, 0, GL_RGBA8, size.width, size.height, 0, GL_RGBA, GL_UNSIGNED_BYTE,
                 nullptr);
    glBindTexture(target, 0);
    // Clear the texture, because NVIDIA's driver keeps it in host memory until GL has rendered to
    // it. Otherwise an upload would appear to take half its real time, and glGetTexImage would miss
    // what CUDA wrote.
    const Framebuffer surface(*this);
    constexpr std::array<GLfloat, 4> black{};
    glClearBufferfv(GL_COLOR, 0, black.data());
  });
}

void Texture::check_fits(Size size) {
  GLint limit = 0;
  glGetIntegerv(GL_MAX_TEXTURE_SIZE, &limit);
  if (size.width > limit || size.height > limit) {
    throw Error("a {}x{} picture is beyond this GL driver's limit of {}x{}", size.width,
                size.height, limit, limit);
  }
}

Image Texture::read(const Rect& area) const {
  Image image(area.size);
  check("reading a texture", [&] {
    const Framebuffer source(*this);
    glReadPixels(area.x, area.y, area.size.width, area.size.height, GL_RGBA, GL_UNSIGNED_BYTE,
                 image.view().plane.start);
  });
  return image;
}

}  // namespace blitlens::gl
