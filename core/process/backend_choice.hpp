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
  std::optional<KernelLanguage> language;  ///< the language of the first user kernel
  std::optional<Memory> memory;            ///< the memory that the frames should stay in

  static BackendPreference of(const FilterChain& chain, std::optional<Memory> memory = {});

  bool operator==(const BackendPreference&) const = default;
};

/// Whether `auto` should consider this backend. `traits` is called only if the answer depends on
/// it.
bool is_candidate(const BackendInfo& backend, const BackendPreference& preference,
                  const std::function<DeviceTraits()>& traits);

/// Why the backend cannot run the user kernel, or empty if it can. `runner` is the name of the
/// chosen strategy or backend, for the message.
std::optional<Refusal> refusal_to_run(const KernelSource& kernel, const BackendInfo& backend,
                                      std::string_view runner);

/// Rewords a refusal for a user who asked for the strategy or backend `chosen` by name.
Refusal refusal_to_use(std::string_view chosen, const Refusal& refusal);

}  // namespace blitlens
