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

/// Lets software decoders write straight into pinned memory, and reuses that memory. It can change
/// while they run. For any thread.
class FramePool : Immovable {
 public:
  /// For the frames allocated from now on. With none, decoders use FFmpeg's own memory.
  void use(std::optional<PinnedAllocator> allocator);

  /// Swaps a new frame's memory for pinned, before anything is written to it. The layout stays,
  /// because decoders read earlier frames with the present one's pitch. It does nothing if there is
  /// no allocator, or that has no memory left.
  void relocate(AVFrame& frame);

  /// The device for which a frame is pinned, if `relocate` did that.
  static std::optional<Memory> device_of(const AVFrame& frame);

 private:
  std::mutex mutex_;  // guards all
  std::optional<PinnedAllocator> allocator_;
  std::shared_ptr<AVBufferPool> buffers_;
  std::size_t buffer_bytes_ = 0;
};

}  // namespace blitlens
