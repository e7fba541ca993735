#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "core/timing/statistics.hpp"

namespace blitlens {

enum class MemoryDomain : std::uint8_t { host, device, gl };

constexpr std::string_view name(MemoryDomain domain) {
  constexpr std::array names{"host", "device", "GL"};
  return names.at(static_cast<std::size_t>(domain));
}

/// A node of the transfer graph: a place where a frame's pixels are stored or processed.
struct TransferNode {
  MemoryDomain domain = MemoryDomain::host;
  std::string_view name;
  /// The copy from the previous node; empty if there was none.
  std::optional<StageSummary> copy;
};

/// The nodes that a frame's pixels pass through, from the decoder (or the first stage's input) to
/// the texture. Each copy stage is one edge.
std::vector<TransferNode> transfer_graph_of(std::span<const StageSummary> stages);

inline constexpr std::string_view kernels_node = "kernels";

}  // namespace blitlens
