#pragma once

#include "core/base/device_call.hpp"
#include "core/render/strategy.hpp"
#include "tests/support/forwarding_path.hpp"

namespace blitlens::test {

/// A strategy like cpu-upload, except that it draws `Fault(frame)` in place of each frame.
template <auto Fault>
const Strategy& faulty_strategy() {
  struct FaultyPath final : ForwardingPath {
    using ForwardingPath::ForwardingPath;

    const DeviceFence* start(const Frame& frame, const Work& work, Recorder& recorder) override {
      return ForwardingPath::start(Fault(frame), work, recorder);
    }
  };

  static const Strategy strategy{
      "faulty",
      &cpu_backend,
      TransferKind::through_host,
      0,
      "",
      [](Backends& backends, const gl::Texture& texture) -> std::unique_ptr<TransferPath> {
        return std::make_unique<FaultyPath>(
            find_strategy("cpu-upload")->open_path(backends, texture));
      }};
  return strategy;
}

// Arguments for `faulty_strategy`, modelled on real bugs in drivers and in new strategies.

inline Frame no_fault(const Frame& frame) {
  return frame;
}

/// Returns the previous frame in place of `frame`, if the two have the same format.
inline Frame one_late(const Frame& frame) {
  static Frame previous;
  const Frame shown = previous.format() == frame.format() ? previous : frame;
  previous = frame;
  return shown;
}

inline Frame with_short_pitch(const Frame& frame) {
  Frame corrupted = frame;
  --std::get<HostPicture>(corrupted.picture).planes[0].pitch;
  return corrupted;
}

template <FrameNumber Number>
Frame losing_the_device_once(const Frame& frame) {
  static bool has_failed = false;
  if (frame.presentation.number == Number && !has_failed) {
    has_failed = true;
    throw CudaError("the device is lost");
  }
  return frame;
}

inline Frame out_of_memory(const Frame& /*frame*/) {
  throw Error("out of memory");
}

}  // namespace blitlens::test
