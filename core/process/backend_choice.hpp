#pragma once

#include <functional>
#include <optional>
#include <string_view>

#include "core/filters/filter.hpp"
#include "core/process/backend_table.hpp"

// The rules by which `auto` chooses, for the viewer's strategies and for export's backends alike.
namespace blitlens {

/// A reason to prefer some backends. The first member that is set decides.
struct BackendPreference {
  std::optional<KernelLanguage> language;  ///< of the chain's first user's kernel
  std::optional<Memory> memory;            ///< in which the frames are best left

  static BackendPreference of(const FilterChain& chain, std::optional<Memory> memory = {});

  bool operator==(const BackendPreference&) const = default;
};

/// Whether `auto` should consider this backend. `traits` is called only if the answer depends on it.
bool is_candidate(const BackendInfo& backend, const BackendPreference& preference,
                  const std::function<DeviceTraits()>& traits);

/// Empty if the backend runs the user's kernel. `runner` names what was chosen, for the message.
std::optional<Refusal> refusal_to_run(const KernelSource& kernel, const BackendInfo& backend,
                                      std::string_view runner);

/// The same refusal, worded for someone who asked for that strategy or backend by name.
Refusal refusal_to_use(std::string_view chosen, const Refusal& refusal);

}  // namespace blitlens
