#pragma once

#include <memory>

#include "core/base/ownership.hpp"
#include "core/image/view.hpp"

struct AVBufferRef;

namespace blitlens {

/// The fix that is suggested for every NVDEC failure.
inline constexpr auto use_software_decoding = "use --decoder software";

/// The most NVDEC frames that may be held at once. A frame occupies a surface for as long as it is
/// held: in the player's queue, in the swapchain's slots, or by the threads between them. With 16
/// reference frames, holding more would exceed NVDEC's limit of 32 surfaces.
inline constexpr int most_nvdec_frames_held = 8;

/// A GPU for FFmpeg to decode on. Any thread may use it.
class NvdecDevice : Immovable {
 public:
  virtual ~NvdecDevice() = default;

  /// The AVHWDeviceContext.
  virtual AVBufferRef* reference() const = 0;
  /// Blocks until the frames that FFmpeg has handed out so far are complete. Throws Unavailable if
  /// the device has failed.
  virtual void wait() const = 0;

  /// How many decoders can work at once without slowing each other.
  virtual int engines() const = 0;
  /// A device on the same GPU with its own CUDA stream, so that one decoder does not wait for
  /// another's frames.
  virtual std::shared_ptr<const NvdecDevice> sibling() const = 0;

  // The rest is for caching copies of frames, because FFmpeg has too few surfaces to keep them in.
  virtual std::size_t free_bytes() const = 0;
  /// Allocates device memory, which may outlive this object.
  virtual std::shared_ptr<std::uint8_t> allocate(std::size_t bytes) const = 0;
  /// Copies a picture on the device. Blocks until the copy is complete.
  virtual void copy(const CudaPicture& source, const CudaPicture& target) const = 0;
};

}  // namespace blitlens
