#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <variant>

#include "core/base/time.hpp"

namespace blitlens {

/// A position in a video: a frame number, or the time since frame 0.
using FrameOrTime = std::variant<std::int64_t, Duration>;

/// Parses a position that a user typed, whatever the locale. A bare integer is a frame number.
/// 1:23.5, 01:02:03, 90s, 500ms, 1m30s, 2h and 1.5 are times. Empty for anything else.
std::optional<FrameOrTime> parse_frame_or_time(std::string_view text);

/// The time to the nearest millisecond, such as "1:23.500" or "1:02:03.000".
std::string time_text(Duration time);

/// Such as "frame 120" or "1:23.500", for messages.
std::string position_text(const FrameOrTime& position);

}  // namespace blitlens
