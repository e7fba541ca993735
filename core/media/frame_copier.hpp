#pragma once

#include <memory>
#include <mutex>

#include "core/image/frame.hpp"
#include "core/media/nvdec_device.hpp"

namespace blitlens {

/// Makes copies of frames that can be kept. The originals cannot: NVDEC has few surfaces, and a
/// decoder's pool never shrinks and may be pinned. A copy stays on the host or on the device, and
/// its memory serves a later one. For any thread.
class FrameCopier {
 public:
  /// The memory that a copy takes.
  static std::size_t footprint(const Frame& frame);

  /// `device` may be null for a frame on the host. Throws if there is no memory for it.
  Frame copy(const Frame& frame, const NvdecDevice* device);

 private:
  struct Spares;

  std::shared_ptr<std::uint8_t> take_block(std::size_t bytes, const NvdecDevice* device);
  std::shared_ptr<Spares> spares_for(std::size_t bytes, bool on_device);

  std::mutex mutex_;  // guards the pointer
  std::shared_ptr<Spares> spares_;
};

}  // namespace blitlens
