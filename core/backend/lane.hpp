#pragma once

#include <algorithm>
#include <memory>
#include <span>

#include "core/backend/kernel_monitor.hpp"
#include "core/backend/pass.hpp"
#include "core/base/ownership.hpp"
#include "core/gl/texture.hpp"
#include "core/image/frame.hpp"
#include "core/image/histogram.hpp"
#include "core/image/pinned_allocator.hpp"
#include "core/timing/recorder.hpp"

namespace blitlens {

class Backends;

/// A point in a device's work that GL cannot wait for, so that the host has to.
class Milestone : Immovable {
 public:
  virtual ~Milestone() = default;

  virtual bool is_passed() const = 0;
  virtual void wait() const = 0;
};

/// What a lane does with a frame.
struct Work {
  std::span<const Pass> passes;  ///< as from `passes_for`, or none to convert only
  bool counts_levels = false;    ///< which takes one more pass, and passes with Head::apart
  bool follows_last = false;  ///< the backend last ran the pass that looks back on the frame before

  bool has_user_kernel() const {
    return std::ranges::any_of(passes, [](const Pass& pass) {
      return std::holds_alternative<ops::UserKernel>(pass.operation);
    });
  }
};

/// A strategy's way into one texture. It owns whatever must be allocated or registered for that
/// texture, for as long as it lives.
///
/// A frame goes through in two steps, so that another lane can start the next frame in between.
/// A GL fence inserted after `finish` covers all of the work. Until that fence has passed, the
/// caller keeps the frame alive and does not start this lane again. Destroying it waits for the
/// device, and is safe at any point of a frame.
class Lane : Immovable {
 public:
  virtual ~Lane() = default;

  /// Otherwise such a frame has to come down to the host first.
  virtual bool takes_cuda_frames() const = 0;

  /// Converts and filters a frame of the texture's size. Returns what must pass before `finish`,
  /// or null if nothing has to. Call KernelMonitor::wait before waiting for that.
  virtual const Milestone* start(const Frame& frame, const Work& work, Recorder& recorder) = 0;
  virtual void finish(Recorder& recorder) = 0;

  /// Of the last frame that counted levels. Ready once that frame's fence has passed.
  virtual Histogram histogram() const = 0;
};

/// Both of a lane's steps, with nothing in between.
inline void run_through(Lane& lane, const Frame& frame, const Work& work, KernelMonitor& monitor,
                        Recorder& recorder) {
  if (const Milestone* milestone = lane.start(frame, work, recorder)) {
    recorder.time(Stage::wait("device done"), [&] {
      monitor.wait();
      milestone->wait();
    });
  }
  lane.finish(recorder);
}

/// Throws Unavailable if the strategy cannot work here. Both arguments outlive the lane.
using LaneOpener = std::unique_ptr<Lane>(Backends& backends, const gl::Texture& texture);

/// The memory that a strategy's lanes upload from without staging.
using PinnedSource = PinnedAllocator(Backends& backends);

}  // namespace blitlens
