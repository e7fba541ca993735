#pragma once

#include "core/base/ownership.hpp"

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
};

}  // namespace blitlens
