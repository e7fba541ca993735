#pragma once

#include <variant>

#include "core/image/frame.hpp"
#include "core/timing/recorder.hpp"

namespace blitlens {

/// The memory that a host frame is in, as one device sees it.
inline Memory memory_seen_by(Memory device, const Frame& frame) {
  return frame.pinned_for == device ? Memory::pinned : Memory::host;
}

/// Copies a host frame, without its padding, to memory within a device's reach.
inline HostPicture stage(const Frame& frame, HostAddress staging, Recorder& recorder) {
  const auto staged = HostPicture::packed(frame.format(), staging);
  recorder.time(Stage::copy("stage", frame.memory(), Memory::pinned, frame.format().bytes()),
                [&] { copy_planes(std::get<HostPicture>(frame.picture), staged); });
  return staged;
}

}  // namespace blitlens
