#pragma once

#include <string_view>

#include "blitlens/timings.hpp"
#include "core/base/time.hpp"

namespace blitlens {

/// The name of the stage that replaces decoding for a frame that was in the cache.
inline constexpr std::string_view from_cache_stage = "from cache";

}  // namespace blitlens
