#pragma once

#include "core/render/strategy.hpp"
#include "tests/support/forwarding_path.hpp"

namespace blitlens::test {

/// cpu-upload, except that it draws `Fault(frame)` in place of each frame.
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

// Faults that drivers and first attempts really have.

inline Frame unharmed(const Frame& frame) {
  return frame;
}

/// Each frame of a format shows the one before it.
inline Frame one_late(const Frame& frame) {
  static Frame previous;
  const Frame shown = previous.format() == frame.format() ? previous : frame;
  previous = frame;
  return shown;
}

inline Frame with_short_pitch(const Frame& frame) {
  Frame harmed = frame;
  --std::get<HostPicture>(harmed.picture).planes[0].pitch;
  return harmed;
}

inline Frame out_of_memory(const Frame& /*frame*/) {
  throw Error("out of memory");
}

}  // namespace blitlens::test
