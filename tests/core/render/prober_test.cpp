#include "core/render/prober.hpp"

#include <gmock/gmock.h>

#include "tests/support/faulty_strategy.hpp"

namespace blitlens::test {
namespace {

using testing::HasSubstr;

std::string probe_result_of(const Strategy& strategy) {
  Backends backends;
  return Prober(backends).refusal_of(strategy).value_or(Refusal{"works"}).reason;
}

TEST(Prober, ChecksPixelsAndNotOnlyStatusCodes) {
  EXPECT_EQ(probe_result_of(faulty_strategy<no_fault>()), "works");
  EXPECT_THAT(probe_result_of(faulty_strategy<one_late>()), HasSubstr("levels wrong"));
  EXPECT_THAT(probe_result_of(faulty_strategy<with_short_pitch>()), HasSubstr("levels wrong"));
}

TEST(Prober, TurnsAFailureIntoAReason) {
  EXPECT_EQ(probe_result_of(faulty_strategy<out_of_memory>()), "out of memory");
}

}  // namespace
}  // namespace blitlens::test
