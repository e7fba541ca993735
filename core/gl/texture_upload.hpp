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

/// Uploads pixels that another API has pinned. GL does not know that they are pinned, and would
/// read them as slowly as ordinary memory. So the CPU copies them to a mapped PBO first.
class StagedUpload {
 public:
  explicit StagedUpload(const Texture& texture) : buffer_(texture.format()), upload_(texture) {}

  /// `pixels` has no row padding, and may be reused once this returns.
  void from(HostAddress pixels, Recorder& recorder);

 private:
  MappedBuffer buffer_;
  TextureUpload upload_;
};

}  // namespace blitlens::gl
