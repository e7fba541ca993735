#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "core/backend/renderer.hpp"
#include "core/base/error.hpp"
#include "core/filters/kernel_source.hpp"

namespace blitlens {

enum class Api : std::uint8_t { cpu, cuda, opencl };

/// How the filtered frame gets into the texture, from the longest way to the shortest.
enum class Exit : std::uint8_t {
  through_host,  ///< GL uploads it from host memory
  device_copy,   ///< GL copies it from a registered buffer, on the device
  direct,        ///< the last kernel writes the texture
};

/// A backend and a route. Everything that lists strategies derives from the table of these.
struct Strategy {
  std::string_view id;  ///< public: scripts and stored settings use it
  Api api;
  Exit exit;
  int preference;  ///< `auto` takes the lowest that works
  std::string_view summary;
  LaneOpener* open_lane;
  PinnedSource* pinned = nullptr;  ///< null if it gains nothing from a frame in pinned memory
  bool is_on_umats = false;        ///< OpenCV calls the API, in place of our own backend
  /// It maps the device's buffers, which copies nothing if the device shares the host's memory.
  bool maps_memory = false;
};

std::span<const Strategy> strategies();

/// What the strategies of one backend have in common.
struct BackendKind {
  std::string_view name;
  RendererOpener* open_renderer;
  PinnedSource* pinned = nullptr;
  std::optional<KernelLanguage> language;  ///< of the users' kernels that it runs
};

BackendKind backend_of(const Strategy& strategy);

struct Verdict {
  const Strategy* strategy = nullptr;
  std::optional<Refusal> refusal;  ///< empty if it works
};

inline constexpr std::string_view automatic_strategy_id = "auto";
inline constexpr std::string_view automatic_strategy_summary = "The best that works here";

/// Null for "auto", here and wherever a strategy is asked for. Throws for an id that is neither.
const Strategy* find_strategy(std::string_view id);

}  // namespace blitlens
