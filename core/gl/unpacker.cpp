#include "core/gl/unpacker.hpp"

#include "core/gl/api.hpp"
#include "core/gl/framebuffer.hpp"
#include "embedded/unpack_fragment.hpp"
#include "embedded/unpack_vertex.hpp"

namespace blitlens::gl {

Unpacker::Unpacker()
    : program_(embedded::unpack_vertex, {embedded::unpack_fragment}),
      vertex_array_(
          Name::generate(glGenVertexArrays, [](GLuint name) { glDeleteVertexArrays(1, &name); })),
      samples_(Name::generate(glGenTextures, [](GLuint name) { glDeleteTextures(1, &name); })) {
  glGetIntegerv(GL_MAX_TEXTURE_BUFFER_SIZE, &most_samples_);
}

void Unpacker::unpack(const DeviceBuffer& buffer, Packing packing, const Texture& target,
                      Recorder& recorder) {
  const Size size = target.size();
  const bool is_whole = packing.channels == rgba_pixel_bytes;
  if (std::cmp_greater(size.area() * (is_whole ? 1 : packing.channels), most_samples_)) {
    throw Error("a {}x{} image of {} channels is beyond this GL driver's limit of {} samples",
                size.width, size.height, packing.channels, most_samples_);
  }
  const Stage stage = Stage::copy("to texture", Memory::gl, Memory::gl, rgba_bytes(size));
  recorder.time(stage, spans_.take(), [&] {
    const Framebuffer surface(target);
    glViewport(0, 0, size.width, size.height);
    glBindVertexArray(vertex_array_.get());
    glBindTexture(GL_TEXTURE_BUFFER, samples_.get());
    glTexBuffer(GL_TEXTURE_BUFFER, is_whole ? GL_RGBA8 : GL_R8, buffer.name());
    program_.use();
    program_.set("width", size.width);
    program_.set("channels", packing.channels);
    program_.set("is_bgr", packing.is_bgr ? 1 : 0);
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
  });
}

}  // namespace blitlens::gl
