#include "core/render/prober.hpp"

#include <utility>

#include "core/gl/fence.hpp"
#include "core/process/path_trial.hpp"

namespace blitlens {
namespace {

void try_strategy(const Strategy& strategy, Backends& backends) {
  const gl::Texture texture(trial_size);
  try_test_patterns(*strategy.open_path(backends, texture), backends, [&] {
    gl::Fence::insert().wait();
    return texture.read();
  });
}

}  // namespace

std::optional<Refusal> Prober::refusal_of(const Strategy& strategy) {
  if (strategy.backend->uses_device() && backends_->kernel_monitor().is_stuck()) {
    return Refusal{"a kernel that cannot be stopped occupies the device", "restart Blitlens"};
  }
  if (!results_.contains(&strategy)) {
    results_.emplace(&strategy, refusal_from([&] { try_strategy(strategy, *backends_); }));
  }
  return results_.at(&strategy);
}

DeviceTraits Prober::traits_of(const BackendInfo& backend) {
  return device_traits(backend, *backends_);
}

void Prober::mark_failed(const Strategy& strategy, Refusal refusal) {
  std::erase_if(results_, [](const auto& result) { return !result.second; });
  results_[&strategy] = std::move(refusal);
}

void Prober::forget() {
  results_.clear();
  backends_->forget_refusals();
}

}  // namespace blitlens
