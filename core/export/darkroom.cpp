#include "core/export/darkroom.hpp"

#include <map>
#include <utility>

#include "core/cpu/convert.hpp"
#include "core/cuda/services.hpp"
#include "core/image/image.hpp"
#include "core/image/test_pattern.hpp"
#include "core/pipeline/look_back.hpp"
#include "core/pipeline/prober.hpp"

namespace blitlens {
namespace {

void try_a_pattern(Renderer& renderer) {
  constexpr Size size{70, 38};
  const Frame pattern = make_test_pattern({nv12, size}, 1);
  Image expected(size);
  cpu::convert(std::get<HostPicture>(pattern.picture), expected.view());
  Image actual(size);
  renderer.render(pattern, {}, {{}, size, HostPicture{{.size = size}, {actual.view().plane}}});
  if (const int levels = largest_difference(actual, expected).levels; levels > 1) {
    throw Error("the test pattern came back {} levels wrong", levels);
  }
}

/// A strategy works here if its backend does.
class BackendProber final : public Capabilities {
 public:
  explicit BackendProber(Backends& backends) : backends_(&backends) {}

  std::optional<Refusal> refusal_of(const Strategy& strategy) override {
    const BackendKind kind = backend_of(strategy);
    if (!verdicts_.contains(kind.name)) {
      verdicts_[kind.name] = refusal_from([&] { try_a_pattern(*kind.open_renderer(*backends_)); });
    }
    return verdicts_[kind.name];
  }

  bool opencl_runs_on_gpu() override { return Prober(*backends_).opencl_runs_on_gpu(); }
  bool opencl_shares_host_memory() override {
    return Prober(*backends_).opencl_shares_host_memory();
  }

 private:
  Backends* backends_;
  std::map<std::string_view, std::optional<Refusal>> verdicts_;
};

}  // namespace

Darkroom::Darkroom(const DeviceChoice& devices, const Strategy* strategy,
                   const FilterChain& filters)
    : backends_(devices) {
  BackendProber prober(backends_);
  auto planned = make_plan({strategy, filters}, prober,
                           std::bind_front(&KernelBuilds::wait_for, &kernel_builds_));
  if (auto* refusal = std::get_if<Refusal>(&planned)) {
    throw Unavailable(std::move(*refusal));
  }
  plan_ = std::get<Plan>(std::move(planned));
  renderer_ = backend_of(*plan_.strategy).open_renderer(backends_);
}

std::string_view Darkroom::backend_name() const {
  return backend_of(*plan_.strategy).name;
}

std::shared_ptr<FramePool> Darkroom::make_pool() {
  auto pool = std::make_shared<FramePool>();
  if (PinnedSource* pinned = backend_of(*plan_.strategy).pinned) {
    pool->use(pinned(backends_));
  }
  return pool;
}

void Darkroom::watch_kernels(std::stop_token stop,
                             std::function<void(const std::string&)> on_warning) {
  stop_ = std::move(stop);
  on_warning_ = std::move(on_warning);
  backends_.kernel_monitor().set_stop_token(stop_);
}

void Darkroom::develop(const Frame& frame, const Rendition& rendition) {
  try {
    render(frame, rendition);
  } catch (const KernelTimeout&) {
    if (!stop_.stop_requested()) {
      throw;
    }
  }
  for (const std::string& warning : kernel_warnings(plan_.passes)) {
    if (on_warning_ && !warned_.contains(warning)) {
      warned_.insert(warning);
      on_warning_(warning);
    }
  }
}

void Darkroom::render(const Frame& frame, const Rendition& rendition) {
  const bool follows_last =
      look_back(frame, plan_.passes, remembered_, [&](const Frame& previous, const Work& work) {
        renderer_->rehearse(within_reach(previous), work);
      });
  renderer_->render(within_reach(frame), {.passes = plan_.passes, .follows_last = follows_last},
                    rendition);
}

Frame Darkroom::within_reach(const Frame& frame) {
  Recorder unrecorded;
  return frame.memory() == Memory::cuda && !is_cuda() ? cuda::download(backends_, frame, unrecorded)
                                                      : frame;
}

}  // namespace blitlens
