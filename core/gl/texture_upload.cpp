#include "core/gl/texture_upload.hpp"

#include "core/gl/api.hpp"

namespace blitlens::gl {

void TextureUpload::from(const HostRgba& pixels, Recorder& recorder) {
  upload(Memory::host, 0, pixels.plane.start, recorder);
}

void TextureUpload::from(const MappedBuffer& buffer, Recorder& recorder) {
  upload(Memory::pinned, buffer.name(), nullptr, recorder);
}

void TextureUpload::from(const DeviceBuffer& buffer, Recorder& recorder) {
  upload(Memory::gl, buffer.name(), nullptr, recorder);
}

void TextureUpload::upload(Memory memory, unsigned buffer, const void* pixels, Recorder& recorder) {
  const Size size = texture_->size();
  const Stage stage = Stage::copy("to texture", memory, Memory::gl, rgba_bytes(size));
  recorder.time(stage, spans_.take(), [&] {
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, buffer);
    glBindTexture(GL_TEXTURE_2D, texture_->name());
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, size.width, size.height, GL_RGBA, GL_UNSIGNED_BYTE,
                    pixels);
    glBindTexture(GL_TEXTURE_2D, 0);
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
  });
}

}  // namespace blitlens::gl
