#pragma once

#include <algorithm>
#include <span>

#include <gtest/gtest.h>
#include <rapidcheck.h>
#include <rapidcheck/gtest.h>

// A failure prints its seed, and RC_PARAMS=seed=N repeats it.
namespace blitlens::test {

/// A uniformly distributed integer from `low` to `high` inclusive, whatever RapidCheck's current
/// test size is.
inline int any_between(int low, int high) {
  return *rc::gen::resize(rc::kNominalSize, rc::gen::inRange(low, high + 1));
}

inline bool any_flag() {
  return any_between(0, 1) == 1;
}

inline double any_real(double low, double high) {
  constexpr int steps = 1'000'003;
  return std::min(low + ((high - low) * any_between(0, steps) / steps), high);
}

template <class T>
const T& any_of(std::span<const T> items) {
  return items[any_between(0, static_cast<int>(items.size()) - 1)];
}

}  // namespace blitlens::test
