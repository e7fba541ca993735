#pragma once

#include "core/base/block_pool.hpp"
#include "core/image/frame.hpp"
#include "core/media/decode/nvdec_device.hpp"

namespace blitlens {

/// Copies frames so that they can be kept. A decoder's own frames must not be kept: NVDEC has few
/// surfaces, and a software decoder's pool never shrinks and may be pinned. A copy is in the same
/// memory (host or GPU) as its original, and its block is reused once it is released. Thread-safe.
class FrameCopier {
 public:
  /// The bytes that a copy of `frame` occupies, including allocation overhead, and the reference
  /// and the mask, which the copy shares with the frame and so keeps alive.
  static std::size_t footprint(const Frame& frame);

  /// `device` may be null for a frame in host memory. Throws if allocation fails.
  Frame copy(const Frame& frame, const NvdecDevice* device);

  /// Keeps every released block for reuse, until `free_spares` is called. Parallel decoding
  /// releases hundreds at a time, and freeing GPU memory stalls all decoders.
  void keep_spares() { pool_.keep_at_most(SIZE_MAX); }
  void free_spares() { pool_.keep_at_most(usual_spares); }

 private:
  static constexpr std::size_t usual_spares = 8;

  BlockPool pool_{usual_spares};
};

}  // namespace blitlens
