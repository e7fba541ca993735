#pragma once

#include <memory>
#include <span>

#include "core/backend/backends.hpp"
#include "core/backend/lane.hpp"
#include "core/backend/passes.hpp"

namespace blitlens {

/// A route that leaves its last step until `milestone()` has passed, and does it in `finish`.
template <class Route>
concept Deferring = requires(const Route& route) { route.milestone(); };

/// A route whose target is a registered GL object, which users' kernels are kept away from.
template <class Route>
concept Borrowing = Route::borrows_from_gl;

/// A lane in three parts, of which only the route knows GL:
///
/// - An inlet puts a frame where the backend can read it: `admit(frame, recorder)` gives a Picture.
/// - A backend runs the passes. Its `drain()` waits for all its work, and never throws.
/// - A route lends a writable target: `deliver(recorder, draw)` calls `draw(target)` once and turns
///   the result into the texture.
template <class Backend, class Inlet, class Route>
class ComposedLane final : public Lane {
 public:
  ComposedLane(Backend& backend, KernelMonitor& monitor, const gl::Texture& texture)
      : backend_(&backend),
        monitor_(&monitor),
        inlet_(backend),
        passes_(backend, &monitor),
        route_(backend, texture) {}
  ~ComposedLane() override { backend_->drain(); }

  bool takes_cuda_frames() const override { return Backend::memory == Memory::cuda; }

  const Milestone* start(const Frame& frame, const Work& work, Recorder& recorder) override {
    const auto& picture = inlet_.admit(frame, recorder);
    deliver(picture, frame.presentation.number, work, recorder);
    if constexpr (Deferring<Route>) {
      return &route_.milestone();
    } else {
      return nullptr;
    }
  }

  void finish(Recorder& recorder) override {
    if constexpr (Deferring<Route>) {
      route_.finish(recorder);
    }
  }

  Histogram histogram() const override { return passes_.histogram(); }

 private:
  void deliver(const auto& picture, FrameNumber number, const Work& work, Recorder& recorder) {
    if constexpr (Borrowing<Route>) {
      if (work.has_user_kernel()) {
        const auto result = passes_.run_apart(picture, number, work, recorder);
        passes_.wait_for_user_kernels(recorder, [&] { backend_->stream().synchronize(); });
        route_.deliver(recorder,
                       [&](const auto& target) { passes_.copy_out(result, target, recorder); });
        return;
      }
    }
    route_.deliver(recorder, [&](const auto& target) {
      passes_.run(picture, number, work, target, recorder);
      if (!Deferring<Route> && monitor_->has_launches()) {  // the route is about to block
        passes_.wait_for_user_kernels(recorder, [] {});
      }
    });
  }

  Backend* backend_;
  KernelMonitor* monitor_;
  Inlet inlet_;
  Passes<Backend> passes_;
  Route route_;
};

template <class Backend, class Inlet, class Route>
std::unique_ptr<Lane> compose_lane(Backends& backends, const gl::Texture& texture) {
  return std::make_unique<ComposedLane<Backend, Inlet, Route>>(backends.get<Backend>(),
                                                               backends.kernel_monitor(), texture);
}

}  // namespace blitlens
