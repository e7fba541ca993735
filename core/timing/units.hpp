#pragma once

#include <cstdint>
#include <string>

#include "core/base/time.hpp"

// Figures as the window and the terminal write them.
namespace blitlens {

/// Three significant digits or so, with no unit.
std::string milliseconds_text(Duration time);
/// In powers of 1000, as GB/s is.
std::string bytes_text(std::uint64_t bytes);
/// GB/s or frames a second, with no unit.
std::string rate_text(double rate);
/// 0.5 is "50%".
std::string percent_text(double fraction);

}  // namespace blitlens
