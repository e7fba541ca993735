#pragma once

#include <concepts>

#include "core/backends/common/device_fence.hpp"
#include "core/timing/recorder.hpp"

namespace blitlens {

/// Stands for an Executor's callback in the concept below.
struct AnyDraw {
  void operator()(const auto& /*target*/) const {}
};

/// The part of a strategy that gets the filtered pixels into the texture. `deliver` lends a target
/// by calling `draw(target)` once, and then makes the texture from what was drawn. Lending lets the
/// last kernel write GL's memory directly, whereas taking a finished image would force a copy.
template <class S>
concept Sink = requires(S& sink, Recorder& recorder) { sink.deliver(recorder, AnyDraw{}); };

/// A sink whose `deliver` only queues the device's part. Once its fence has passed, `finish` does
/// GL's part.
template <class S>
concept HasFence = requires(S& sink, Recorder& recorder) {
  { sink.fence() } -> std::convertible_to<const DeviceFence&>;
  sink.finish(recorder);
};

/// A sink or an uploader whose memory is a registered GL object. No user's kernel may run while
/// that object is mapped.
template <class Part>
concept BorrowsFromGl = Part::borrows_from_gl;

}  // namespace blitlens
