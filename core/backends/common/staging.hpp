#pragma once

#include <variant>

#include "core/image/frame.hpp"
#include "core/timing/recorder.hpp"

namespace blitlens {

/// Classifies a host frame's memory for a device: pinned only if it was pinned for that device's
/// API.
inline Memory memory_seen_by(Memory device, const Frame& frame) {
  return frame.pinned_for == device ? Memory::pinned : Memory::host;
}

/// Copies a host frame, without its row padding, to staging memory that a device can read.
inline HostPicture stage(const Frame& frame, HostAddress staging, Recorder& recorder) {
  const auto staged = HostPicture::packed(frame.format(), staging);
  recorder.time(Stage::copy("stage", frame.memory(), Memory::pinned, frame.format().bytes()),
                [&] { copy_planes(std::get<HostPicture>(frame.picture), staged); });
  return staged;
}

}  // namespace blitlens
