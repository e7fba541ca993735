#include "core/gl/presenter.hpp"

#include <gtest/gtest.h>

namespace blitlens::gl {
namespace {

TEST(Fit, CentresThePictureInItsTrueShape) {
  EXPECT_EQ(fit({1920, 1080}, {}, {800, 800}), (Rect{0, 175, {800, 450}}));
  EXPECT_EQ(fit({1920, 1080}, {.orientation = {.transpose = true}}, {800, 800}),
            (Rect{175, 0, {450, 800}}));
  EXPECT_EQ(fit({720, 576}, {.pixel_aspect = {64, 45}}, {1600, 1000}), (Rect{0, 50, {1600, 900}}));
  EXPECT_EQ(fit({8000, 1}, {}, {100, 100}).size, (Size{100, 1}));
}

TEST(Texture, RefusesASizeBeyondTheLimit) {
  EXPECT_THROW(Texture({1'000'000, 1}), std::runtime_error);
}

}  // namespace
}  // namespace blitlens::gl
