#pragma once

#include <cstddef>
#include <memory>
#include <mutex>
#include <optional>

#include "core/base/ownership.hpp"
#include "core/image/pinned_allocator.hpp"

struct AVBufferPool;
struct AVCodecContext;
struct AVFrame;

namespace blitlens {

/// Lets software decoders write straight into pinned memory, and reuses that memory. It can change
/// while they run. For any thread.
class FramePool : Immovable {
 public:
  /// For the frames allocated from now on. With none, decoders use FFmpeg's own memory.
  void use(std::optional<PinnedAllocator> allocator);

  /// Gives planes to a frame that has its format and size, with the margins that `decoder`, if any,
  /// needs. False if there is no allocator or it has no memory left.
  bool allocate(AVFrame& frame, AVCodecContext* decoder);

  /// The device for which a frame that came from `allocate` is pinned.
  static std::optional<Memory> device_of(const AVFrame& frame);

 private:
  std::mutex mutex_;  // guards all
  std::optional<PinnedAllocator> allocator_;
  std::shared_ptr<AVBufferPool> buffers_;
  std::size_t buffer_bytes_ = 0;
};

}  // namespace blitlens
