#include "core/gl/pixel_buffer.hpp"

#include "core/gl/api.hpp"
#include "core/gl/context.hpp"

namespace blitlens::gl {
namespace {

Name new_buffer() {
  return Name::generate(glGenBuffers, [](GLuint name) { glDeleteBuffers(1, &name); });
}

}  // namespace

DeviceBuffer::DeviceBuffer(std::size_t bytes) : name_(new_buffer()) {
  check("creating a pixel buffer", [&] {
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, name());
    glBufferData(GL_PIXEL_UNPACK_BUFFER, static_cast<GLsizeiptr>(bytes), nullptr, GL_DYNAMIC_COPY);
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
  });
}

DeviceBuffer::DeviceBuffer(ForeignMemory memory) : name_(new_buffer()) {
  check("importing memory", [&] {
    // The memory object can be deleted afterwards: the buffer keeps the memory alive.
    const Name object = Name::generate(glCreateMemoryObjectsEXT,
                                       [](GLuint name) { glDeleteMemoryObjectsEXT(1, &name); });
    glImportMemoryFdEXT(object.get(), memory.bytes, GL_HANDLE_TYPE_OPAQUE_FD_EXT,
                        memory.descriptor);
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, name());
    glBufferStorageMemEXT(GL_PIXEL_UNPACK_BUFFER, static_cast<GLsizeiptr>(memory.bytes),
                          object.get(), 0);
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
  });
}

void DeviceBuffer::require_import() {
  if (!has_extension("GL_EXT_memory_object_fd")) {
    const bool is_egl = native_context().value_or(NativeContext{}).is_egl;
    throw Unavailable({fmt::format("{} lacks GL_EXT_memory_object_fd under {}", renderer(),
                                   is_egl ? "EGL" : "GLX"),
                       is_egl ? "update the graphics driver" : use_headless_egl});
  }
}

void DeviceBuffer::write(std::span<const std::uint8_t> bytes) const {
  glBindBuffer(GL_PIXEL_UNPACK_BUFFER, name());
  glBufferSubData(GL_PIXEL_UNPACK_BUFFER, 0, std::ssize(bytes), bytes.data());
  glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
}

void MappedBuffer::require_support() {
  if (!has_extension("GL_ARB_buffer_storage")) {
    throw Unavailable(
        {fmt::format("{} lacks GL_ARB_buffer_storage", renderer()), "update the graphics driver"});
  }
}

MappedBuffer::MappedBuffer(const PictureFormat& format, HostAccess access)
    : name_(new_buffer()), format_(format) {
  require_support();
  const GLbitfield flags = GL_MAP_WRITE_BIT | GL_MAP_PERSISTENT_BIT | GL_MAP_COHERENT_BIT |
                           (access == HostAccess::read_write ? GL_MAP_READ_BIT : 0);
  const auto bytes = static_cast<GLsizeiptr>(format.bytes());
  void* start = nullptr;
  check("mapping a pixel buffer", [&] {
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, name());
    glBufferStorage(GL_PIXEL_UNPACK_BUFFER, bytes, nullptr, flags | GL_CLIENT_STORAGE_BIT);
    start = glMapBufferRange(GL_PIXEL_UNPACK_BUFFER, 0, bytes, flags);
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
  });
  pixels_ = HostPixels::packed(format, static_cast<HostAddress>(start));
}

}  // namespace blitlens::gl
