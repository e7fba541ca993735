#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "core/timing/statistics.hpp"

namespace blitlens {

enum class Realm : std::uint8_t { host, device, gl };

/// A place where a frame's pixels lie or are worked on, and how they came there.
struct Stop {
  Realm realm = Realm::host;
  std::string_view name;
  std::optional<StageSummary> copy;  ///< empty if nothing was copied on the way from the last stop
};

/// From the decoder, or else from where the first stage finds them, to the texture. Each copy is
/// one leg.
std::vector<Stop> journey_of(std::span<const StageSummary> stages);

inline constexpr std::string_view kernels_stop = "kernels";

}  // namespace blitlens
