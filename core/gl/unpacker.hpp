#pragma once

#include "core/gl/pixel_buffer.hpp"
#include "core/gl/program.hpp"
#include "core/gl/query_span.hpp"
#include "core/gl/texture.hpp"
#include "core/timing/recorder.hpp"

namespace blitlens::gl {

/// Pixels of one byte for each channel.
struct Packing {
  int channels = 4;  ///< 1, 3 or 4
  bool is_bgr = false;
};

/// Makes a texture of rows that lie in a buffer without padding. It does so by drawing, since
/// glTexSubImage2D is free to convert formats on the host. It stays with the context that made it.
class Unpacker {
 public:
  Unpacker();

  void unpack(const DeviceBuffer& buffer, Packing packing, const Texture& target,
              Recorder& recorder);

 private:
  Program program_;
  Name vertex_array_;
  Name samples_;
  int most_samples_ = 0;
  SpanPool<QuerySpan> spans_;
};

}  // namespace blitlens::gl
