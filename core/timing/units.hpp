#pragma once

#include <cstdint>
#include <string>

#include "core/base/time.hpp"

// Formats measurements consistently for the window and the terminal.
namespace blitlens {

/// Milliseconds to about three significant digits, with no unit.
std::string milliseconds_text(Duration time);
/// A size with its unit, in powers of 1000 to match GB/s.
std::string bytes_text(std::uint64_t bytes);
/// A rate in GB/s or frames per second, with no unit.
std::string rate_text(double rate);
/// Formats 0.5 as "50%".
std::string percent_text(double fraction);

}  // namespace blitlens
