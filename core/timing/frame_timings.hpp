#pragma once

#include <string_view>

#include "blitlens/timings.hpp"
#include "core/base/time.hpp"

namespace blitlens {

/// The name of the stage that replaces decoding for a frame that was in the cache.
inline constexpr std::string_view from_cache_stage = "from cache";
// Other stages that the search for a bottleneck looks for.
inline constexpr std::string_view repack_stage = "libswscale";
inline constexpr std::string_view to_cache_stage = "to cache";
inline constexpr std::string_view function_stage = "function";  ///< see Frame::function_time
inline constexpr std::string_view free_texture_stage = "free texture";

}  // namespace blitlens
