#pragma once

#include <chrono>

namespace blitlens {

using Clock = std::chrono::steady_clock;
using Duration = std::chrono::nanoseconds;

inline constexpr Clock::time_point never = Clock::time_point::max();

constexpr double in_ms(Duration duration) {
  return std::chrono::duration<double, std::milli>(duration).count();
}

constexpr double in_seconds(Duration duration) {
  return std::chrono::duration<double>(duration).count();
}

}  // namespace blitlens
