#pragma once

#include <memory>

#include "core/image/frame.hpp"
#include "core/media/nvdec_device.hpp"

namespace blitlens {

/// Makes copies of frames that can be kept. The originals cannot: NVDEC has few surfaces, and a
/// decoder's pool never shrinks and may be pinned. A copy stays on the host or on the device, and
/// its memory serves a later one. For one thread; the copies are for any.
class FrameCopier {
 public:
  /// `device` may be null if no frame will be on one.
  explicit FrameCopier(std::shared_ptr<const NvdecDevice> device);

  /// The memory that a copy takes.
  static std::size_t footprint(const Frame& frame);

  /// Throws if there is no memory for it.
  Frame copy(const Frame& frame);

 private:
  struct Spares;

  std::shared_ptr<std::uint8_t> take_block(std::size_t bytes, bool on_device);

  std::shared_ptr<const NvdecDevice> device_;
  std::shared_ptr<Spares> spares_;
};

}  // namespace blitlens
