#pragma once

#include <memory>

#include "core/base/ownership.hpp"
#include "core/image/view.hpp"

struct AVBufferRef;

namespace blitlens {

/// The fix for whatever ails NVDEC.
inline constexpr auto use_software_decoding = "use --decoder software";

/// A GPU for FFmpeg to decode on. Any thread may use it.
class NvdecDevice : Immovable {
 public:
  virtual ~NvdecDevice() = default;

  /// The AVHWDeviceContext.
  virtual AVBufferRef* reference() const = 0;
  /// Blocks until the frames that FFmpeg has handed out so far are complete. Throws Unavailable if
  /// the device has failed.
  virtual void wait() const = 0;

  // For keeping frames, which FFmpeg's few surfaces cannot do.
  virtual std::size_t free_bytes() const = 0;
  /// Device memory, which may outlive this object.
  virtual std::shared_ptr<std::uint8_t> allocate(std::size_t bytes) const = 0;
  /// Blocks until it is done.
  virtual void copy(const CudaPicture& source, const CudaPicture& target) const = 0;
};

}  // namespace blitlens
