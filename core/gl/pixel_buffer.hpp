#pragma once

#include "core/gl/name.hpp"
#include "core/image/view.hpp"

namespace blitlens::gl {

/// A PBO for one RGBA8 picture in GPU memory, for CUDA or OpenCL to write.
class DeviceBuffer {
 public:
  explicit DeviceBuffer(Size size);

  unsigned name() const { return name_.get(); }

 private:
  Name name_;
};

/// A PBO for one RGBA8 picture in host memory that stays mapped, for the CPU to write.
class MappedBuffer {
 public:
  /// Throws Unavailable if GL cannot map persistently.
  explicit MappedBuffer(Size size);

  unsigned name() const { return name_.get(); }
  /// Write only, and not before GL has finished the last upload from it.
  const HostRgba& pixels() const { return pixels_; }

 private:
  Name name_;
  HostRgba pixels_;
};

}  // namespace blitlens::gl
