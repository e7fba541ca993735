#pragma once

#include <cstdio>
#include <string_view>

#include <fmt/format.h>

namespace blitlens::benchmark {

inline void print_target_heading() {
  fmt::print("\n| What | Ours | Against | Theirs | Our speed | Target | |\n");
  fmt::print("|---|--:|---|--:|--:|--:|---|\n");
}

/// Prints a row of the table of targets. `lead` is Blitlens's speed as a multiple of the peer's,
/// and the target is met if it is at least `wanted`.
inline void print_target_row(std::string_view what, std::string_view ours, std::string_view peer,
                             std::string_view theirs, double lead, double wanted) {
  fmt::print("| {} | {} | {} | {} | {:.2f}× | {:.2g}× | {} |\n", what, ours, peer, theirs, lead,
             wanted, lead >= wanted ? "met" : "**missed**");
  static_cast<void>(std::fflush(stdout));
}

}  // namespace blitlens::benchmark
