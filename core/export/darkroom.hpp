#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <set>
#include <stop_token>
#include <string>
#include <string_view>

#include "core/backend/renderer.hpp"
#include "core/pipeline/decoder_choice.hpp"
#include "core/pipeline/kernel_builds.hpp"
#include "core/pipeline/planner.hpp"

namespace blitlens {

/// Runs a chain of filters on one backend, into plain memory and without GL. For one thread.
class Darkroom : Immovable {
 public:
  /// A strategy stands for its backend, and null for the best. Throws Unavailable if that does not
  /// work or cannot run the filters.
  Darkroom(const DeviceChoice& devices, const Strategy* strategy, const FilterChain& filters = {});

  Backends& backends() { return backends_; }
  /// Such as "CUDA".
  std::string_view backend_name() const;
  bool is_cuda() const { return plan_.strategy->api == Api::cuda; }
  bool is_filtered() const { return plan_.is_filtered(); }

  /// A new one, of memory that the backend reaches by DMA if it has such.
  std::shared_ptr<FramePool> make_pool();

  /// A stop request ends a user's kernel if it can, and `develop` then leaves its target as it was.
  /// `on_warning` may be empty, and hears once of each kernel that writes outside the picture.
  void watch_kernels(std::stop_token stop, std::function<void(const std::string&)> on_warning);

  /// Blocks. A filter that looks back goes by the frame's `previous`.
  void develop(const Frame& frame, const Rendition& rendition);

 private:
  void render(const Frame& frame, const Rendition& rendition);
  Frame within_reach(const Frame& frame);

  Backends backends_;
  KernelBuilds kernel_builds_{backends_};
  Plan plan_;
  std::unique_ptr<Renderer> renderer_;
  std::optional<FrameNumber> remembered_;
  std::stop_token stop_;
  std::function<void(const std::string&)> on_warning_;
  std::set<std::string> warned_;
};

}  // namespace blitlens
