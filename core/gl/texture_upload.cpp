#include "core/gl/texture_upload.hpp"

#include "core/gl/api.hpp"

namespace blitlens::gl {

void TextureUpload::from(const HostPixels& pixels, Recorder& recorder) {
  upload(Memory::host, 0, pixels.plane.start, recorder);
}

void TextureUpload::from(const MappedBuffer& buffer, Recorder& recorder) {
  upload(Memory::pinned, buffer.name(), nullptr, recorder);
}

void TextureUpload::from(const DeviceBuffer& buffer, Recorder& recorder) {
  upload(Memory::gl, buffer.name(), nullptr, recorder);
}

void TextureUpload::upload(Memory memory, unsigned buffer, const void* pixels, Recorder& recorder) {
  const Stage stage = Stage::copy("to texture", memory, Memory::gl, texture_->format().bytes());
  recorder.time(stage, spans_.take(), [&] {
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, buffer);
    texture_->write(pixels);
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
  });
}

void StagedUpload::from(HostAddress pixels, Recorder& recorder) {
  const PictureFormat& format = buffer_.format();
  recorder.time(Stage::copy("to PBO", Memory::pinned, Memory::pinned, format.bytes()), [&] {
    copy_pixels(HostPixels::packed(format, pixels), buffer_.pixels(), format.pixel);
  });
  upload_.from(buffer_, recorder);
}

}  // namespace blitlens::gl
