#pragma once

#include <cstddef>
#include <span>

#include "core/gl/name.hpp"
#include "core/image/view.hpp"

namespace blitlens::gl {

/// GPU memory that another API has exported as a file descriptor.
struct ForeignMemory {
  int descriptor = -1;
  std::size_t bytes = 0;
};

/// A PBO in GPU memory, for CUDA or OpenCL to write.
class DeviceBuffer {
 public:
  explicit DeviceBuffer(std::size_t bytes);
  /// Imports the whole of `memory` as the buffer's storage. GL takes ownership of the descriptor.
  explicit DeviceBuffer(ForeignMemory memory);

  /// Throws Unavailable if the GL driver cannot import ForeignMemory.
  static void require_import();

  /// Uploads `bytes` from the host to the start of the buffer.
  void write(std::span<const std::uint8_t> bytes) const;

  unsigned name() const { return name_.get(); }

 private:
  Name name_;
};

/// How the CPU uses a mapping. Write-only memory may be write-combined, which is very slow to read.
enum class HostAccess : std::uint8_t { write, read_write };

/// A persistently mapped PBO in host memory that holds one working image, for the CPU or DMA to
/// write.
class MappedBuffer {
 public:
  /// Throws Unavailable if GL cannot map persistently.
  explicit MappedBuffer(const PictureFormat& format, HostAccess access = HostAccess::write);

  /// Throws Unavailable if GL cannot map persistently.
  static void require_support();

  unsigned name() const { return name_.get(); }
  const PictureFormat& format() const { return format_; }
  /// The mapped pixels. Do not write to them until GL has finished the last upload from this
  /// buffer.
  const HostPixels& pixels() const { return pixels_; }
  /// See Name::abandon. The buffer stays mapped.
  void abandon() { name_.abandon(); }

 private:
  Name name_;
  PictureFormat format_;
  HostPixels pixels_;
};

}  // namespace blitlens::gl
