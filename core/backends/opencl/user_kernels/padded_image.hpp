#pragma once

#include "core/backends/common/padded_layout.hpp"
#include "core/backends/opencl/runtime/memory.hpp"

namespace blitlens::opencl {

/// A scratch image in a PaddedLayout. It allocates only for a size larger than any before.
class PaddedImage {
 public:
  /// Growing discards the contents.
  void resize(const Device& device, const PictureFormat& format);

  /// The whole buffer, including both margins.
  cl_mem whole() const { return whole_(); }
  DevicePixels picture() const { return PaddedLayout(format_).picture_in(Address{whole()}); }
  /// The picture as a sub-buffer that starts at its first pixel, because a user's kernel takes no
  /// offset argument.
  DevicePixels picture_sub_buffer() const {
    return {{{sub_buffer_()}, picture().plane.pitch}, format_.size};
  }

 private:
  GrowingBuffer<DeviceMemory> memory_;
  cl::Buffer whole_;
  cl::Buffer sub_buffer_;
  PictureFormat format_;
};

}  // namespace blitlens::opencl
