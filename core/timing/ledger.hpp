#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "core/base/time.hpp"
#include "core/image/memory.hpp"

namespace blitlens {

enum class StageKind : std::uint8_t { decode, copy, kernel, wait, draw };

constexpr std::string_view name(StageKind kind) {
  constexpr std::array names{"decode", "copy", "kernel", "wait", "draw"};
  return names.at(static_cast<std::size_t>(kind));
}

/// The name of the stage that stands in place of decoding.
inline constexpr std::string_view from_cache_stage = "from cache";

/// Neighbours in the filter chain, by their places in it.
struct FilterRange {
  int first = 0;
  int count = 0;

  constexpr bool contains(int place) const { return place >= first && place < first + count; }
  bool operator==(const FilterRange&) const = default;
};

/// One thing that happens to a frame. Waiting is a stage of its own, never part of a copy.
struct Stage {
  std::string_view name;  ///< in static storage
  StageKind kind = StageKind::wait;
  Memory from = Memory::host;
  Memory to = Memory::host;
  std::uint64_t bytes = 0;  ///< decoded, copied or drawn; for a kernel, read plus written
  bool is_aside = false;    ///< as for inspection: not on the frame's own way to its texture
  FilterRange filters{};    ///< those that a kernel carries out, several if they were fused

  static constexpr Stage copy(std::string_view name, Memory from, Memory to, std::uint64_t bytes) {
    return {name, StageKind::copy, from, to, bytes};
  }
  static constexpr Stage kernel(std::string_view name, Memory in, std::uint64_t bytes) {
    return {name, StageKind::kernel, in, in, bytes};
  }
  static constexpr Stage wait(std::string_view name) { return {name}; }

  /// Whether it moves bytes between the host and device or GL memory, either way.
  constexpr bool crosses_host() const {
    return kind == StageKind::copy && is_on_host(from) != is_on_host(to);
  }

  /// Of its two times, the one that it costs a frame: the GPU's, unless there is none or a host
  /// transfer blocks for longer, as one from pageable memory does.
  constexpr Duration cost(std::optional<Duration> cpu, std::optional<Duration> gpu) const {
    return gpu && !crosses_host() ? *gpu
                                  : std::max(cpu.value_or(Duration{}), gpu.value_or(Duration{}));
  }

  bool operator==(const Stage&) const = default;
};

/// A time that was not measured is absent, not zero.
struct Entry {
  Stage stage;
  std::optional<Duration> cpu;  ///< how long the calling thread was held
  std::optional<Duration> gpu;  ///< on the clock of the API that did the work
  Clock::time_point cpu_start;
  std::optional<Clock::time_point> gpu_start;  ///< only where a timeline was asked for

  Duration cost() const { return stage.cost(cpu, gpu); }
};

/// Changes whenever strategy, filters or source format do. Figures compare only within one.
using Configuration = std::uint64_t;

/// Where one frame's bytes and time went. Stages overlap, so they do not add up to `whole`.
struct Ledger {
  Configuration configuration = 0;
  std::vector<Entry> entries;
  std::optional<Duration> whole;  ///< from the decoded frame in hand to its texture complete
  std::optional<Clock::time_point> start;  ///< of `whole`
  std::int64_t frame = 0;
  std::string_view change;  ///< what began the configuration, in a word; in static storage

  std::uint64_t host_bytes() const {
    std::uint64_t total = 0;
    for (const Entry& entry : entries) {
      total += entry.stage.crosses_host() ? entry.stage.bytes : 0;
    }
    return total;
  }
};

}  // namespace blitlens
