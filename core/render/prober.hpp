#pragma once

#include <map>
#include <optional>

#include "core/backends/common/backends.hpp"
#include "core/render/planner.hpp"

namespace blitlens {

/// Finds out which strategies work, by sending test patterns through each into a texture.
///
/// The first answer for a strategy can take seconds, and is then remembered. Use it on the thread
/// of `backends`, with that thread's GL context current.
class Prober final : public Capabilities {
 public:
  explicit Prober(Backends& backends) : backends_(&backends) {}

  std::optional<Refusal> refusal_of(const Strategy& strategy) override;
  DeviceTraits traits_of(const BackendInfo& backend) override;

  /// Rules out a strategy that has failed in use. The failure may have broken others too, so those
  /// that worked will be tried again.
  void mark_failed(const Strategy& strategy, Refusal refusal);
  /// Forgets all results, so that every strategy will be tried again.
  void forget();

 private:
  Backends* backends_;
  std::map<const Strategy*, std::optional<Refusal>> results_;
};

}  // namespace blitlens
