#include "core/source/parallel/parallel_decoder.hpp"

#include <gtest/gtest.h>

namespace blitlens::test {
namespace {

/// Runs three decoders on GOPs of 20 until they have no more work. Decoder 0, which has the first
/// GOP, works only if `is_first_ready`. Nothing is taken. Returns how many frames are then held.
FrameNumber decoded_ahead(FrameNumber room, bool is_first_ready) {
  const auto index = std::make_shared<FrameIndex>();
  for (FrameNumber number = 0; number < 1000; ++number) {
    const PacketMark key{.ordinal = number};
    index->append(number, {}, {}, number % 20 == 0 ? &key : nullptr);
  }
  ParallelDecoder parallel({index, 3, room}, {}, 0);
  for (FrameNumber before = -1; before != parallel.held();) {
    before = parallel.held();
    parallel.plan([](FrameRange /*frames*/) { return false; });
    for (int decoder = is_first_ready ? 0 : 1; decoder < 3; ++decoder) {
      if (const std::optional<FrameNumber> number = parallel.job(decoder)) {
        parallel.deliver(decoder, {.presentation = {.number = *number}});
      }
    }
  }
  return parallel.held();
}

TEST(ParallelDecoder, KeepsTheOthersBusyWithinItsRoomWhileOneDecoderOpens) {
  EXPECT_EQ(decoded_ahead(200, false), 180);
  EXPECT_EQ(decoded_ahead(119, false), 80);
}

TEST(ParallelDecoder, TakesNoMoreMemoryForASlowPlayer) {
  EXPECT_EQ(decoded_ahead(200, true), 80);
}

}  // namespace
}  // namespace blitlens::test
