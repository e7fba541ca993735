#include "core/image/format.hpp"

#include <gtest/gtest.h>

#include "core/image/image.hpp"

namespace blitlens {
namespace {

TEST(Format, OddSizesKeepTheirLastChroma) {
  const PictureFormat odd{{Layout::semi_planar, {2, 2}, 10, 6}, {321, 241}};
  EXPECT_EQ(odd.extent(0).row_bytes, 642);
  EXPECT_EQ(odd.extent(1).row_bytes, 644);
  EXPECT_EQ(odd.extent(1).rows, 121);
  EXPECT_EQ(odd.bytes(), (642 * 241) + (644 * 121));
}

TEST(Format, UntaggedIs709From1280WideOrAbove576High) {
  EXPECT_EQ(assumed_matrix({1279, 576}), Matrix::bt601);
  EXPECT_EQ(assumed_matrix({1280, 100}), Matrix::bt709);
  EXPECT_EQ(assumed_matrix({100, 577}), Matrix::bt709);
}

TEST(Format, SaysWhatIsAssumedAndWhatIsNotDone) {
  EXPECT_EQ(describe({nv12, {}, {.matrix = Matrix::bt601, .matrix_is_assumed = true}}),
            "YUV 4:2:0 8-bit, bt601 (assumed) limited");
  EXPECT_EQ(describe({{Layout::planar, {2, 1}, 10}, {}, {.transfer = Transfer::pq}}),
            "YUV 4:2:2 10-bit, bt709 limited, pq tone-mapped");
}

TEST(Image, FindsTheLargestDifference) {
  Image changed({4, 3});
  changed.at(1, 0)[0] = 2;
  changed.at(3, 2)[1] = 9;
  const auto [levels, x, y, channel] = largest_difference(Image({4, 3}), changed);
  EXPECT_EQ(std::tuple(levels, x, y, channel), std::tuple(9, 3, 2, 1));
  EXPECT_ANY_THROW(largest_difference(Image({3, 4}), changed));
}

}  // namespace
}  // namespace blitlens
