#pragma once

#include <cstdio>
#include <string_view>

#include <fmt/format.h>

namespace blitlens::benchmark {

/// Prints a measurement as "name: value", which is how scripts/benchmark-peers reads it.
inline void print_figure(std::string_view name, double value) {
  fmt::print("{}: {:.6g}\n", name, value);
  static_cast<void>(std::fflush(stdout));
}

}  // namespace blitlens::benchmark
