#include "core/base/timeout.hpp"

#include <latch>
#include <memory>

#include <gtest/gtest.h>

namespace blitlens::test {
namespace {

TEST(Timeout, WaitsForACallThatReturns) {
  bool has_run = false;
  EXPECT_TRUE(returns_within(std::chrono::minutes(2), [&] { has_run = true; }));
  EXPECT_TRUE(has_run);
}

TEST(Timeout, AbandonsACallThatDoesNotReturn) {
  const auto gate = std::make_shared<std::latch>(1);
  EXPECT_FALSE(returns_within(std::chrono::milliseconds(1), [gate] { gate->wait(); }));
  gate->count_down();
}

}  // namespace
}  // namespace blitlens::test
