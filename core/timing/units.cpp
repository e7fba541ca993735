#include "core/timing/units.hpp"

#include <fmt/format.h>

namespace blitlens {

std::string milliseconds_text(Duration time) {
  const double ms = in_ms(time);
  int decimals = 1;
  if (ms < 10) {
    decimals = ms < 1 ? 3 : 2;
  }
  return fmt::format("{:.{}f}", ms, decimals);
}

std::string bytes_text(std::uint64_t bytes) {
  const auto amount = static_cast<double>(bytes);
  if (amount < 1e3) {
    return fmt::format("{} B", bytes);
  }
  return amount < 1e6 ? fmt::format("{:.1f} kB", amount / 1e3)
                      : fmt::format("{:.1f} MB", amount / 1e6);
}

std::string rate_text(double rate) {
  return fmt::format("{:.{}f}", rate, rate < 100 ? 1 : 0);
}

std::string percent_text(double fraction) {
  return fmt::format("{:.0f}%", fraction * 100);
}

}  // namespace blitlens
