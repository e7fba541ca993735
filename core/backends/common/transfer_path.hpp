#pragma once

#include <memory>

#include "core/backends/common/device_fence.hpp"
#include "core/backends/common/kernel_monitor.hpp"
#include "core/backends/common/work.hpp"
#include "core/gl/texture.hpp"
#include "core/image/histogram.hpp"
#include "core/image/pinned_allocator.hpp"
#include "core/timing/recorder.hpp"

namespace blitlens {

class Backends;

/// Takes frames through a backend to one destination: a strategy's way into one texture, or export's
/// way into plain memory. It owns whatever has to be allocated or registered for that destination.
///
/// A frame takes two steps, `start` and `finish`, so that another path can start the next frame in
/// between. A GL fence that is inserted after `finish` covers all of the frame's work. Until that
/// fence has passed, the caller keeps the frame alive and does not start this path again. Destroying
/// a path waits for the device, and is safe at any point of a frame.
class TransferPath : Immovable {
 public:
  virtual ~TransferPath() = default;

  /// Whether the path takes frames that are in this kind of device memory. If not, they have to be
  /// downloaded first. Every path takes frames in host memory.
  virtual bool reads(Memory device_memory) const = 0;

  /// Runs the previous frame through the passes, so that a temporal filter has its history. It
  /// blocks until that is done, and leaves the destination as it was.
  virtual void prime_history(const Frame& previous, const Work& work, Recorder& recorder) = 0;

  /// Converts and filters a frame. Returns the fence that must pass before `finish`, or null if
  /// there is none. Call KernelMonitor::wait before waiting for the fence.
  virtual const DeviceFence* start(const Frame& frame, const Work& work, Recorder& recorder) = 0;
  virtual void finish(Recorder& recorder) = 0;

  /// Of the last frame with Work::computes_histogram. Valid once that frame's GL fence has passed.
  virtual Histogram histogram() const = 0;
};

/// Starts a frame, waits for the device if the path needs that, and finishes the frame.
inline void run_through(TransferPath& path, const Frame& frame, const Work& work,
                        KernelMonitor& monitor, Recorder& recorder) {
  if (const DeviceFence* fence = path.start(frame, work, recorder)) {
    recorder.time(Stage::wait("device done"), [&] {
      monitor.wait();
      fence->wait();
    });
  }
  path.finish(recorder);
}

/// Opens a strategy's path into a texture, for frames of the texture's size. It throws Unavailable
/// if the strategy cannot work here. Both arguments must outlive the path.
using PathOpener = std::unique_ptr<TransferPath>(Backends& backends, const gl::Texture& texture);

/// The same for a backend's path into plain memory, which needs no GL. Each frame goes to whatever
/// `output` describes at that time, and is complete when `start` returns.
using MemoryPathOpener = std::unique_ptr<TransferPath>(Backends& backends, const OutputSpec& output);

/// Gives the allocator of the host memory from which a path can upload without a staging copy.
using PinnedAllocatorFactory = PinnedAllocator(Backends& backends);

}  // namespace blitlens
