#pragma once

#include "core/gl/pixel_buffer.hpp"
#include "core/gl/query_span.hpp"
#include "core/gl/texture.hpp"
#include "core/timing/recorder.hpp"

namespace blitlens::gl {

/// The last step of every route that does not write the texture itself: glTexSubImage2D, entered
/// in the ledger as the copy that it is. Sources have the texture's size and no padding.
class TextureUpload {
 public:
  explicit TextureUpload(const Texture& texture) : texture_(&texture) {}

  /// Returns once the driver has taken its own copy.
  void from(const HostRgba& pixels, Recorder& recorder);
  // These two return at once.
  void from(const MappedBuffer& buffer, Recorder& recorder);
  void from(const DeviceBuffer& buffer, Recorder& recorder);

 private:
  void upload(Memory memory, unsigned buffer, const void* pixels, Recorder& recorder);

  const Texture* texture_;
  SpanPool<QuerySpan> spans_;
};

}  // namespace blitlens::gl
