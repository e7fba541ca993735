#include "core/pipeline/prober.hpp"

#include <gmock/gmock.h>

#include "tests/support/faulty_strategy.hpp"

namespace blitlens::test {
namespace {

using testing::HasSubstr;

Frame unharmed(const Frame& frame) {
  return frame;
}

Frame first_for_ever(const Frame& frame) {
  static const Frame first = frame;
  return first;
}

Frame with_short_pitch(const Frame& frame) {
  Frame harmed = frame;
  --std::get<HostPicture>(harmed.picture).planes[0].pitch;
  return harmed;
}

Frame out_of_memory(const Frame& /*frame*/) {
  throw Error("out of memory");
}

std::string verdict_on(const Strategy& strategy) {
  Backends backends;
  return Prober(backends).refusal_of(strategy).value_or(Refusal{"works"}).reason;
}

TEST(Prober, BelievesPixelsAndNotStatusCodes) {
  EXPECT_EQ(verdict_on(faulty_strategy<unharmed>()), "works");
  EXPECT_THAT(verdict_on(faulty_strategy<first_for_ever>()), HasSubstr("levels wrong"));
  EXPECT_THAT(verdict_on(faulty_strategy<with_short_pitch>()), HasSubstr("levels wrong"));
}

TEST(Prober, TurnsAFailureIntoAReason) {
  EXPECT_EQ(verdict_on(faulty_strategy<out_of_memory>()), "out of memory");
}

}  // namespace
}  // namespace blitlens::test
