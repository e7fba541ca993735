#include "core/gl/texture.hpp"

#include <array>

#include <opencv2/imgproc.hpp>

#include "core/gl/api.hpp"
#include "core/gl/framebuffer.hpp"
#include "core/image/mat.hpp"

namespace blitlens::gl {
namespace {

struct TexelFormat {
  GLint internal;
  GLenum channels;
  GLenum type;
};

TexelFormat texel_format(const PixelFormat& pixel) {
  if (pixel.layout == Layout::grey) {
    return pixel.is_float ? TexelFormat{GL_R32F, GL_RED, GL_FLOAT}
                          : TexelFormat{GL_R16, GL_RED, GL_UNSIGNED_SHORT};
  }
  if (pixel.is_float) {
    return {GL_RGBA32F, GL_RGBA, GL_FLOAT};
  }
  return pixel == rgba16 ? TexelFormat{GL_RGBA16, GL_RGBA, GL_UNSIGNED_SHORT}
                         : TexelFormat{GL_RGBA8, GL_RGBA, GL_UNSIGNED_BYTE};
}

/// Runs a transfer with GL's row alignment lowered, as 16-bit grey of an odd width needs.
void without_row_padding(GLenum alignment, const auto& transfer) {
  glPixelStorei(alignment, 2);
  transfer();
  glPixelStorei(alignment, 4);
}

}  // namespace

static_assert(Texture::target == GL_TEXTURE_2D);

Texture::Texture(Size size, const PixelFormat& pixel)
    : name_(Name::generate(glGenTextures, [](GLuint name) { glDeleteTextures(1, &name); })),
      format_{pixel, size} {
  check_fits(size);
  check("creating a texture", [&] {
    glBindTexture(target, name());
    glTexParameteri(target, GL_TEXTURE_MAX_LEVEL, 0);
    glTexParameteri(target, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    glTexParameteri(target, GL_TEXTURE_MAG_FILTER, GL_LINEAR);
    glTexParameteri(target, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    glTexParameteri(target, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    if (pixel.layout == Layout::grey) {
      glTexParameteri(target, GL_TEXTURE_SWIZZLE_G, GL_RED);
      glTexParameteri(target, GL_TEXTURE_SWIZZLE_B, GL_RED);
    }
    const TexelFormat texel = texel_format(pixel);
    glTexImage2D(target, 0, texel.internal, size.width, size.height, 0, texel.channels, texel.type,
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

unsigned Texture::internal_format() const {
  return texel_format(format_.pixel).internal;
}

void Texture::write(const void* pixels) const {
  const TexelFormat texel = texel_format(format_.pixel);
  glBindTexture(target, name());
  without_row_padding(GL_UNPACK_ALIGNMENT, [&] {
    glTexSubImage2D(target, 0, 0, 0, size().width, size().height, texel.channels, texel.type,
                    pixels);
  });
  glBindTexture(target, 0);
}

void Texture::download(const Rect& area, void* pixels) const {
  const TexelFormat texel = texel_format(format_.pixel);
  check("reading a texture", [&] {
    const Framebuffer source(*this);
    without_row_padding(GL_PACK_ALIGNMENT, [&] {
      glReadPixels(area.x, area.y, area.size.width, area.size.height, texel.channels, texel.type,
                   pixels);
    });
  });
}

void Texture::copy_to_buffer(unsigned buffer) const {
  glBindBuffer(GL_PIXEL_PACK_BUFFER, buffer);
  download({.size = size()}, nullptr);
  glBindBuffer(GL_PIXEL_PACK_BUFFER, 0);
}

Image Texture::read(const Rect& area) const {
  Image image(area.size);
  if (format_.pixel == rgba8) {
    download(area, image.view().plane.start);
    return image;
  }
  // GL could convert too, but NVIDIA's rounds down.
  cv::Mat levels;
  read_values(area).convertTo(levels, CV_8U, format_.pixel.is_float ? 255 : 1.0 / 257);
  if (levels.channels() == 1) {
    cv::cvtColor(levels, as_mat(image.view()), cv::COLOR_GRAY2RGBA);
  } else {
    levels.copyTo(as_mat(image.view()));
  }
  return image;
}

cv::Mat Texture::read_values(const Rect& area) const {
  cv::Mat values(cv_size(area.size), cv_type(format_));
  download(area, values.data);
  return values;
}

}  // namespace blitlens::gl
