#include "core/gl/pixel_buffer.hpp"

#include "core/gl/api.hpp"
#include "core/gl/context.hpp"

namespace blitlens::gl {
namespace {

Name new_buffer() {
  return Name::generate(glGenBuffers, [](GLuint name) { glDeleteBuffers(1, &name); });
}

GLsizeiptr buffer_bytes(Size size) {
  return static_cast<GLsizeiptr>(rgba_bytes(size));
}

}  // namespace

DeviceBuffer::DeviceBuffer(Size size) : name_(new_buffer()) {
  glBindBuffer(GL_PIXEL_UNPACK_BUFFER, name());
  glBufferData(GL_PIXEL_UNPACK_BUFFER, buffer_bytes(size), nullptr, GL_DYNAMIC_COPY);
  glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
  check("creating a pixel buffer");
}

MappedBuffer::MappedBuffer(Size size) : name_(new_buffer()) {
  if (glewGetExtension("GL_ARB_buffer_storage") == GL_FALSE) {
    throw Unavailable(
        {fmt::format("{} lacks GL_ARB_buffer_storage", renderer()), "update the graphics driver"});
  }
  constexpr GLbitfield access = GL_MAP_WRITE_BIT | GL_MAP_PERSISTENT_BIT | GL_MAP_COHERENT_BIT;
  glBindBuffer(GL_PIXEL_UNPACK_BUFFER, name());
  glBufferStorage(GL_PIXEL_UNPACK_BUFFER, buffer_bytes(size), nullptr,
                  access | GL_CLIENT_STORAGE_BIT);
  void* start = glMapBufferRange(GL_PIXEL_UNPACK_BUFFER, 0, buffer_bytes(size), access);
  glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
  check("mapping a pixel buffer");
  pixels_ = HostRgba::packed(size, static_cast<HostAddress>(start));
}

}  // namespace blitlens::gl
