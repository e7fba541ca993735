#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "core/base/error.hpp"
#include "core/process/backend_table.hpp"

namespace blitlens {

/// How the filtered frame gets into the texture, from the longest way to the shortest.
enum class TransferKind : std::uint8_t {
  through_host,  ///< GL uploads it from host memory
  device_copy,   ///< GL copies it from a registered buffer, on the device
  direct,        ///< the last kernel writes the texture
};

/// A backend, and one way to get its result into a GL texture. Everything that lists strategies
/// derives from the table of these, whose order gives the viewer's keys.
struct Strategy {
  std::string_view id;  ///< public: scripts and stored settings use it
  const BackendInfo* backend;
  TransferKind transfer_kind;
  int preference;  ///< `auto` takes the working strategy with the lowest value
  std::string_view summary;
  PathOpener* open_path;
  /// Makes the allocator of pinned frames for decoders. Null if the strategy gains nothing from
  /// them.
  PinnedAllocatorFactory* pinned = nullptr;
  /// Whether it maps the device's buffers, which copies nothing if the device shares host memory.
  bool maps_memory = false;
  /// Whether it is the fastest for frames in host memory, so that `auto` then tries it first.
  bool leads_for_host_frames = false;
};

std::span<const Strategy> strategies();

/// The outcome of trying a strategy.
struct ProbeResult {
  const Strategy* strategy = nullptr;
  std::optional<Refusal> refusal;  ///< empty if it works
};

inline constexpr std::string_view automatic_strategy_id = "auto";
inline constexpr std::string_view automatic_strategy_summary = "The best that works here";

/// Looks up a strategy by id. Returns null for "auto", which is how `auto` is represented
/// everywhere. Throws for an unknown id.
const Strategy* find_strategy(std::string_view id);

/// The strategy's backend, or null for `auto`.
inline const BackendInfo* backend_of(const Strategy* strategy) {
  return strategy != nullptr ? strategy->backend : nullptr;
}

}  // namespace blitlens
