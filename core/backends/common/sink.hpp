#pragma once

#include <concepts>
#include <span>

#include "core/backends/common/device_fence.hpp"
#include "core/timing/recorder.hpp"

namespace blitlens {

/// A stand-in for an Executor's draw callback, used only by the Sink concept.
struct AnyDraw {
  void operator()(const auto& /*target*/) const {}
};

/// The part of a TransferPath that gets the filtered pixels to their destination: a texture, or
/// plain memory for export. `deliver` calls `draw(target)` once with a target of its choice, and
/// then updates the destination from that target. Because the sink supplies the target, the last
/// kernel can write GL's memory directly. Accepting a finished image instead would force a copy.
template <class S>
concept Sink = requires(S& sink, Recorder& recorder) { sink.deliver(recorder, AnyDraw{}); };

/// An asynchronous sink: `deliver` only queues the device's work. Once `fence()` is signalled,
/// `finish` does the remaining GL work.
template <class S>
concept HasFence = requires(S& sink, Recorder& recorder) {
  { sink.fence() } -> std::convertible_to<const DeviceFence&>;
  sink.finish(recorder);
};

/// A sink that implements TransferPath::begin_batch.
template <class S>
concept MapsBatches = requires(std::span<S* const> sinks) { S::begin_batch(sinks); };

/// A sink or an uploader whose memory is a registered GL object. No user's kernel may run while
/// that object is mapped, because a fault would leave it mapped for good.
template <class Part>
concept BorrowsFromGl = Part::borrows_from_gl;

}  // namespace blitlens
