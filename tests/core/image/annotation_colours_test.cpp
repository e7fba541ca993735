#include "core/image/annotation_colours.hpp"

#include <climits>

#include <gtest/gtest.h>

namespace blitlens::test {
namespace {

TEST(AnnotationColours, AScoreDoesNotChangeTheColourOfAName) {
  for (const char* text : {"cat 0.93", "cat: 93%", "cat (0.5)", "cat=.5", "cat 93.5%"}) {
    EXPECT_EQ(colour_of({text}), colour_of({"cat"})) << text;
  }
  EXPECT_EQ(colour_of({"track 7 0.93"}), colour_of({"track 7"}));
  EXPECT_EQ(colour_of({"0.93"}), colour_of({}));
  EXPECT_NE(colour_of({"track 7"}), colour_of({"track 8"}));
  EXPECT_NE(colour_of({"cat"}), colour_of({"dog"}));
}

TEST(AnnotationColours, AColourOutranksAClassAndAClassAText) {
  EXPECT_EQ(colour_of({"cat", 3, cv::Vec3b(1, 2, 3)}), cv::Vec3b(1, 2, 3));
  EXPECT_EQ(colour_of({"cat", 3}), class_colour(3));
  EXPECT_EQ(class_colour(-1), class_colour(class_colour_count - 1));
  EXPECT_NE(class_colour(INT_MIN), class_colour(INT_MAX));
}

TEST(AnnotationColours, TheFirstClassesCanBeToldApart) {
  for (int one = 0; one < 12; ++one) {
    for (int other = 0; other < one; ++other) {
      EXPECT_GT(cv::norm(cv::Vec3d(class_colour(one)) - cv::Vec3d(class_colour(other))), 45)
          << one << " and " << other;
    }
  }
}

}  // namespace
}  // namespace blitlens::test
