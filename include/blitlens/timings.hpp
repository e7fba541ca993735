#pragma once

#include <algorithm>
#include <array>
#include <chrono>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

// The copies, kernels and waits of each frame, with their sizes and times. The viewer's overlay and
// the race are built from this data. Every string_view here stays valid until the program ends.
namespace blitlens {

enum class Memory : std::uint8_t {
  host,    ///< ordinary, pageable memory
  pinned,  ///< host memory that a device reaches by DMA: staging buffers and mapped PBOs
  cuda,
  opencl,
  gl,
};

constexpr bool is_on_host(Memory memory) {
  return memory == Memory::host || memory == Memory::pinned;
}

constexpr std::string_view name(Memory memory) {
  constexpr std::array names{"host", "pinned", "CUDA", "OpenCL", "GL"};
  return names.at(static_cast<std::size_t>(memory));
}

enum class StageKind : std::uint8_t { decode, copy, kernel, wait, draw };

constexpr std::string_view name(StageKind kind) {
  constexpr std::array names{"decode", "copy", "kernel", "wait", "draw"};
  return names.at(static_cast<std::size_t>(kind));
}

/// Consecutive filters, by their positions in the chain.
struct FilterRange {
  int first = 0;
  int count = 0;

  constexpr bool contains(int position) const {
    return position >= first && position < first + count;
  }
  bool operator==(const FilterRange&) const = default;
};

/// One step of a frame's processing. Waiting is a stage of its own, and never part of a copy.
struct Stage {
  using Duration = std::chrono::nanoseconds;

  std::string_view name;  ///< such as "upload" or "gaussian"
  StageKind kind = StageKind::wait;
  Memory from = Memory::host;
  Memory to = Memory::host;
  std::uint64_t bytes = 0;  ///< decoded, copied or drawn; for a kernel, read plus written
  bool is_extra = false;  ///< side work, such as for the inspector, that the texture does not need
  FilterRange filters{};  ///< the filters that a kernel runs: several, if they were fused

  static constexpr Stage copy(std::string_view name, Memory from, Memory to, std::uint64_t bytes) {
    return {name, StageKind::copy, from, to, bytes};
  }
  static constexpr Stage kernel(std::string_view name, Memory in, std::uint64_t bytes) {
    return {name, StageKind::kernel, in, in, bytes};
  }
  static constexpr Stage wait(std::string_view name) { return {name, StageKind::wait}; }

  /// Whether the stage copies between the host and device or GL memory, in either direction.
  constexpr bool crosses_host() const {
    return kind == StageKind::copy && is_on_host(from) != is_on_host(to);
  }

  /// The time that the stage costs the frame. This is the GPU time, unless there is none, or a host
  /// transfer blocks the thread for longer, as a transfer from pageable memory does.
  constexpr Duration cost(std::optional<Duration> cpu, std::optional<Duration> gpu) const {
    return gpu && !crosses_host() ? *gpu
                                  : std::max(cpu.value_or(Duration{}), gpu.value_or(Duration{}));
  }

  bool operator==(const Stage&) const = default;
};

/// A stage of one frame, with its times. A time that was not measured is absent, and not zero.
struct StageTiming {
  using TimePoint = std::chrono::steady_clock::time_point;

  Stage stage;
  std::optional<std::chrono::nanoseconds> cpu;  ///< how long the calling thread was busy or blocked
  std::optional<std::chrono::nanoseconds> gpu;  ///< measured by the API that did the work
  TimePoint cpu_start;
  std::optional<TimePoint> gpu_start;  ///< only measured for a trace

  std::chrono::nanoseconds cost() const { return stage.cost(cpu, gpu); }
};

/// Increases whenever the strategy, the filters or the source's format change. Only timings of the
/// same generation are comparable.
using Generation = std::uint64_t;

/// The stages of one frame. They overlap, so their times do not add up to `whole`.
struct FrameTimings {
  Generation generation = 0;
  std::vector<StageTiming> stages;
  /// The time from receiving the source frame until its texture is complete, by GL's clock.
  std::optional<std::chrono::nanoseconds> whole;
  std::optional<StageTiming::TimePoint> start;  ///< when `whole` began
  std::int64_t frame = 0;                       ///< the frame's number
  std::string_view change;  ///< what began the generation, such as "filters" or a strategy's id

  /// The bytes copied between the host and device or GL memory, in both directions.
  std::uint64_t host_bytes() const {
    std::uint64_t total = 0;
    for (const StageTiming& timing : stages) {
      total += timing.stage.crosses_host() ? timing.stage.bytes : 0;
    }
    return total;
  }
};

}  // namespace blitlens
