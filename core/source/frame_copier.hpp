#pragma once

#include <memory>
#include <mutex>

#include "core/image/frame.hpp"
#include "core/media/decode/nvdec_device.hpp"

namespace blitlens {

/// Copies frames so that they can be kept. A decoder's own frames must not be kept: NVDEC has few
/// surfaces, and a software decoder's pool never shrinks and may be pinned. A copy is in the same
/// memory (host or GPU) as its original, and its block is reused once it is released. Thread-safe.
class FrameCopier {
 public:
  /// The bytes that a copy of `frame` occupies, including allocation overhead.
  static std::size_t footprint(const Frame& frame);

  /// `device` may be null for a frame in host memory. Throws if allocation fails.
  Frame copy(const Frame& frame, const NvdecDevice* device);

 private:
  struct BlockPool;

  std::shared_ptr<std::uint8_t> take_block(std::size_t bytes, const NvdecDevice* device);
  std::shared_ptr<BlockPool> pool_for(std::size_t bytes, bool on_device);

  std::mutex mutex_;  // guards the pool_ pointer; the pool has its own mutex
  std::shared_ptr<BlockPool> pool_;
};

}  // namespace blitlens
