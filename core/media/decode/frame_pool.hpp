#pragma once

#include <cstddef>
#include <memory>
#include <mutex>
#include <optional>

#include "core/base/ownership.hpp"
#include "core/image/pinned_allocator.hpp"

struct AVBufferPool;
struct AVFrame;

namespace blitlens {

/// Lets software decoders write straight into pinned memory, and reuses that memory. The allocator
/// can be changed while decoders run. Thread-safe.
class FramePool : Immovable {
 public:
  /// Sets the allocator for frames allocated from now on. With none, decoders use FFmpeg's memory.
  void use(std::optional<PinnedAllocator> allocator);

  /// Replaces a new frame's memory with pinned memory. Call before anything is written to the
  /// frame. The layout is kept, because decoders read reference frames with the current frame's
  /// pitch. Does nothing if there is no allocator, or if allocation fails.
  void relocate(AVFrame& frame);

  /// The device for which `relocate` has pinned the frame. Empty if the frame is not pinned.
  static std::optional<Memory> device_of(const AVFrame& frame);

 private:
  std::mutex mutex_;  // guards all fields
  std::optional<PinnedAllocator> allocator_;
  std::shared_ptr<AVBufferPool> buffers_;
  std::size_t buffer_bytes_ = 0;
};

}  // namespace blitlens
