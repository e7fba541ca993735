#pragma once

#include <cstddef>
#include <memory>
#include <optional>

#include "core/backends/common/thread_bound_allocator.hpp"
#include "core/gl/pixel_buffer.hpp"
#include "core/image/view.hpp"

namespace blitlens::gl_compute {

/// An offset into a GL buffer, which this does not own.
struct BufferAddress {
  unsigned buffer = 0;
  std::size_t offset = 0;
  bool is_on_host = false;  ///< a discrete GPU reads it across the bus

  BufferAddress operator+(std::size_t bytes) const { return {buffer, offset + bytes, is_on_host}; }
  bool operator==(const BufferAddress&) const = default;
};

using BufferPixels = PixelView<BufferAddress>;
/// All of its planes are in one buffer.
using BufferPicture = Picture<BufferAddress>;

/// Shaders read whole lines of this many bytes, so every buffer is a little larger than its
/// contents.
inline constexpr std::size_t line_bytes = 128;

/// The most that a buffer can hold, on the current context's driver.
std::size_t largest_buffer();

// The constructors below throw if `bytes` is more than `largest_buffer`.

/// A buffer in the GPU's memory.
class DeviceMemory {
 public:
  explicit DeviceMemory(std::size_t bytes);

  const gl::DeviceBuffer& buffer() const { return buffer_; }
  BufferAddress start() const { return {buffer_.name()}; }

 private:
  gl::DeviceBuffer buffer_;
};

/// A persistently mapped buffer in the host's memory.
class MappedMemory {
 public:
  explicit MappedMemory(std::size_t bytes);

  BufferAddress start() const { return {buffer_.name(), 0, true}; }
  HostAddress on_host() const { return buffer_.pixels().plane.start; }
  std::size_t bytes() const { return buffer_.format().bytes(); }
  void abandon() { buffer_.abandon(); }

 private:
  gl::MappedBuffer buffer_;
};

/// Mapped buffers for software decoders. Only the thread that made this object calls GL.
///
/// A buffer stays mapped for as long as a frame holds it. If one is still held when this object
/// ends, it is left to the context's share group, which is then kept alive until the last is
/// released.
class FrameMemory : Immovable {
 public:
  FrameMemory();
  ~FrameMemory();

  PinnedAllocator allocator() const { return pool_->allocator(); }
  /// See ThreadBoundAllocator.
  void replenish() { pool_->replenish(); }

  /// The picture as shaders address it. Empty unless all its planes are in one of these buffers.
  std::optional<BufferPicture> find(const HostPicture& picture) const;

 private:
  struct Buffers;

  std::shared_ptr<Buffers> buffers_;
  std::unique_ptr<ThreadBoundAllocator> pool_;
};

}  // namespace blitlens::gl_compute
