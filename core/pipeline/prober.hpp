#pragma once

#include <map>
#include <optional>

#include "core/backend/backends.hpp"
#include "core/pipeline/planner.hpp"

namespace blitlens {

/// Finds out what works by trying it. A strategy works if test patterns come back right from the
/// texture: drivers both hide features that work and accept calls that do nothing.
///
/// A first answer can take seconds, and is then remembered. For the thread of `backends`.
class Prober final : public Capabilities {
 public:
  explicit Prober(Backends& backends) : backends_(&backends) {}

  std::optional<Refusal> refusal_of(const Strategy& strategy) override;
  bool opencl_runs_on_gpu() override;
  bool opencl_shares_host_memory() override;

  /// Rules out a strategy that has failed in use. It may have taken others with it, so those that
  /// worked will be tried again.
  void condemn(const Strategy& strategy, Refusal refusal);
  /// Everything will be tried afresh.
  void forget();

 private:
  Backends* backends_;
  std::map<const Strategy*, std::optional<Refusal>> verdicts_;
};

}  // namespace blitlens
