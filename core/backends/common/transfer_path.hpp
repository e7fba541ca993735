#pragma once

#include <memory>
#include <span>

#include "core/backends/common/device_fence.hpp"
#include "core/backends/common/kernel_monitor.hpp"
#include "core/backends/common/work.hpp"
#include "core/gl/texture.hpp"
#include "core/image/pinned_allocator.hpp"
#include "core/timing/recorder.hpp"

namespace blitlens {

class Backends;

/// Frames that share one switch from GL to the backend and back. The first to start maps the
/// textures of all, and the last unmaps them. Destroying the batch before that unmaps them too.
class Batch : Immovable {
 public:
  virtual ~Batch() = default;
};

/// Takes frames through a backend to one destination: a texture for a strategy, or plain memory for
/// export. The path owns everything that is allocated or registered for that destination.
///
/// A frame takes two steps, `start` and `finish`, so that another path can start the next frame in
/// between. A GL fence inserted after `finish` covers all of the frame's work. Until that fence has
/// passed, the caller must keep the frame alive and must not start this path again. Destroying a
/// path waits for the device, and is safe at any point during a frame.
class TransferPath : Immovable {
 public:
  virtual ~TransferPath() = default;

  /// Whether the path accepts frames in this kind of device memory. If not, the caller has to
  /// download them first. Every path accepts frames in host memory.
  virtual bool reads(Memory device_memory) const = 0;

  /// Runs the previous frame through the passes, so that a temporal filter has its history. It
  /// blocks until that is done, and leaves the destination as it was.
  virtual void prime_history(const Frame& previous, const Work& work, Recorder& recorder) = 0;

  /// Converts and filters a frame. Returns the fence that must pass before `finish`, or null if
  /// there is none. Call KernelMonitor::wait before waiting for the fence.
  virtual const DeviceFence* start(const Frame& frame, const Work& work, Recorder& recorder) = 0;
  virtual void finish(Recorder& recorder) = 0;

  /// Whether the path has a `begin_batch`.
  virtual bool maps_batches() const { return false; }
  /// Joins the next frames of `paths`, which are all of this path's strategy. Start each path in
  /// this order, with no user's kernel, before finishing any. The paths must outlive the batch.
  virtual std::unique_ptr<Batch> begin_batch(std::span<TransferPath* const> /*paths*/) {
    return nullptr;
  }

  /// Runs only the work's analyses, and the passes if those need them. It blocks until that is
  /// done, and leaves the destination as it was.
  virtual void analyse(const Frame& frame, const Work& work, Recorder& recorder) = 0;
  /// The results of the last frame's Work::analyses. Valid once that frame's GL fence has passed,
  /// or `analyse` has returned.
  virtual AnalysisResults analysis_results() const = 0;
};

/// Starts a frame, waits for the device if the path needs that, and finishes the frame.
inline void process_frame(TransferPath& path, const Frame& frame, const Work& work,
                          KernelMonitor& monitor, Recorder& recorder) {
  if (const DeviceFence* fence = path.start(frame, work, recorder)) {
    recorder.time(Stage::wait("device done"), [&] {
      monitor.wait();
      fence->wait();
    });
  }
  path.finish(recorder);
}

/// Opens a strategy's transfer path into a texture, for results of the texture's format and size.
/// Throws Unavailable if the strategy cannot work on this system. Both arguments must outlive the
/// path.
using PathOpener = std::unique_ptr<TransferPath>(Backends& backends, const gl::Texture& texture);

/// Opens a backend's transfer path into plain memory, which needs no GL. Each frame is written to
/// the target that `output` holds at that time, and is complete when `start` returns.
using MemoryPathOpener = std::unique_ptr<TransferPath>(Backends& backends,
                                                       const OutputSpec& output);

/// Returns an allocator of pinned host memory, from which a path can upload without a staging copy.
using PinnedAllocatorFactory = PinnedAllocator(Backends& backends);

}  // namespace blitlens
