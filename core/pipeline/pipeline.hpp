#pragma once

#include <array>
#include <memory>

#include "core/backend/backends.hpp"
#include "core/gl/query_span.hpp"
#include "core/pipeline/planner.hpp"
#include "core/pipeline/prober.hpp"
#include "core/pipeline/swapchain.hpp"
#include "core/timing/recorder.hpp"

namespace blitlens {

/// Takes decoded frames to finished textures. A plain synchronous object: the window, the tests
/// and the subcommands all run this same code. Its whole life is on one thread, with one GL
/// context current.
class Pipeline : Immovable {
 public:
  /// `sink` gets each frame's ledger, some time after the frame, from a later call on this object.
  explicit Pipeline(Recorder::Sink sink = {});
  ~Pipeline();

  Backends& backends() { return backends_; }
  Prober& prober() { return prober_; }
  Swapchain& swapchain() { return swapchain_; }

  /// Applies to the frames after this. Throws Unavailable and changes nothing if it cannot.
  void configure(const Settings& settings);
  /// The one in use, never `auto`. Null until `configure` has succeeded.
  const Strategy* strategy() const { return plan_.strategy; }

  /// Starts a new configuration, for a change that the frames themselves would not reveal.
  void restart_figures() { ++configuration_; }

  struct Rendered {
    Caption caption;
    bool opened_lane = false;        ///< it allocated and registered first, and so was slow
    bool displaced_unshown = false;  ///< the frame before it was never shown
  };
  /// Publishes the frame to the swapchain, usually while the GPU is still working on it.
  Rendered render(const Frame& frame);

  /// Blocks until every texture is complete and every ledger delivered.
  void finish();
  /// Delivers the ledgers and releases the frames that are done. True if some are not yet.
  bool collect();

  /// The newest frame as its texture holds it. Only where no other thread shows the swapchain.
  Image read_back();

 private:
  /// What goes with one of the swapchain's slots.
  struct Equipment {
    std::unique_ptr<Lane> lane;
    std::shared_ptr<const void> frame_in_flight;
  };

  bool open_lane_if_needed(std::size_t index, Size size);
  void close_lanes();
  void note_source(const Frame& frame);
  void run_lane(Lane& lane, const Frame& frame);

  Backends backends_;
  Prober prober_{backends_};
  Swapchain swapchain_;
  std::array<Equipment, Swapchain::length> equipment_;
  SpanPool<gl::LatencySpan> latency_spans_;
  Recorder recorder_;

  Plan plan_;
  Configuration configuration_ = 0;
  PictureFormat source_format_;
  Memory source_memory_ = Memory::host;
};

}  // namespace blitlens
