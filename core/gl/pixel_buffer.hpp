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
  /// Over all of that memory. GL takes the descriptor.
  explicit DeviceBuffer(ForeignMemory memory);

  /// Throws Unavailable if this GL cannot take ForeignMemory.
  static void require_import();

  /// Replaces what it holds, from the host.
  void write(std::span<const std::uint8_t> bytes) const;

  unsigned name() const { return name_.get(); }

 private:
  Name name_;
};

/// Memory that is only for writing may be write-combined, which is very slow to read.
enum class HostAccess : std::uint8_t { write, read_write };

/// A PBO for one RGBA8 picture in host memory that stays mapped, for the CPU or DMA to write.
class MappedBuffer {
 public:
  /// Throws Unavailable if GL cannot map persistently.
  explicit MappedBuffer(Size size, HostAccess access = HostAccess::write);

  unsigned name() const { return name_.get(); }
  /// Not to be written before GL has finished the last upload from it.
  const HostRgba& pixels() const { return pixels_; }

 private:
  Name name_;
  HostRgba pixels_;
};

}  // namespace blitlens::gl
