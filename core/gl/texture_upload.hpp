#pragma once

#include "core/gl/pixel_buffer.hpp"
#include "core/gl/query_span.hpp"
#include "core/gl/texture.hpp"
#include "core/timing/recorder.hpp"

namespace blitlens::gl {

/// Copies pixels into a texture with glTexSubImage2D, and records that as a copy stage. This is the
/// last step of every strategy that does not write the texture directly. A source must have the
/// texture's format and no row padding.
class TextureUpload {
 public:
  explicit TextureUpload(const Texture& texture) : texture_(&texture) {}

  /// Blocks until the driver has copied the pixels, after which they may be reused.
  void from(const HostPixels& pixels, Recorder& recorder);
  // These two only queue the copy, and do not block.
  void from(const MappedBuffer& buffer, Recorder& recorder);
  void from(const DeviceBuffer& buffer, Recorder& recorder);

 private:
  void upload(Memory memory, unsigned buffer, const void* pixels, Recorder& recorder);

  const Texture* texture_;
  SpanPool<QuerySpan> spans_;
};

}  // namespace blitlens::gl
