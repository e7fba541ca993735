#pragma once

#include <optional>

#include "core/backend/backends.hpp"
#include "core/backend/passes.hpp"
#include "core/backend/renderer.hpp"
#include "core/filters/resampling.hpp"

namespace blitlens {

/// As ComposedLane, with an outlet in the route's place. That queues an RGBA image's way to the
/// target in `deliver(image, target)`, and has `wait()`, which throws if the device has failed.
template <class Backend, class Inlet, class Outlet>
class ComposedRenderer final : public Renderer {
 public:
  explicit ComposedRenderer(Backends& backends)
      : backend_(&backends.get<Backend>()),
        monitor_(&backends.kernel_monitor()),
        inlet_(*backend_),
        passes_(*backend_, monitor_),
        outlet_(*backend_) {}

  void render(const Frame& frame, const Work& work, const Rendition& rendition) override {
    to_completion([&] {
      const Rgba filtered = filter(frame, work);
      const bool stays = rendition.turn == Orientation{} && rendition.size == filtered.size;
      outlet_.deliver(stays ? filtered : resample(filtered, rendition), rendition.target);
    });
  }

  void rehearse(const Frame& frame, const Work& work) override {
    to_completion([&] { filter(frame, work); });
  }

 private:
  using Rgba = typename Backend::Rgba;

  /// Even after a failure, the device is done with the caller's memory.
  void to_completion(const auto& work) {
    try {
      work();
      outlet_.wait();
    } catch (...) {
      backend_->drain();
      throw;
    }
  }

  Rgba filter(const Frame& frame, const Work& work) {
    const Rgba filtered = passes_.run_apart(inlet_.admit(frame, unrecorded_),
                                            frame.presentation.number, work, unrecorded_);
    monitor_->wait();  // an outlet may block
    return filtered;
  }

  Rgba resample(const Rgba& source, const Rendition& rendition) {
    if (!resampling_ || !resampling_->is_for(source.size, rendition.turn, rendition.size)) {
      resampling_.emplace(source.size, rendition.turn, rendition.size);
    }
    const Rgba resampled = backend_->scratch(spare_scratch + 1, rendition.size);
    backend_->resample(*resampling_, source, resampled);
    return resampled;
  }

  Backend* backend_;
  KernelMonitor* monitor_;
  Inlet inlet_;
  Passes<Backend> passes_;
  Outlet outlet_;
  std::optional<Resampling> resampling_;
  Recorder unrecorded_;
};

}  // namespace blitlens
