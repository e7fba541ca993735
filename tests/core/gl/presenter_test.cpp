#include "core/gl/presenter.hpp"

#include <algorithm>

#include "core/gl/framebuffer.hpp"
#include "core/gl/texture_upload.hpp"
#include "tests/support/gl_test.hpp"
#include "tests/support/pictures.hpp"
#include "tests/support/reference.hpp"

namespace blitlens::test {
namespace {

Image painted(Size size, const std::function<Rgba(int, int)>& colour_at) {
  Image image(size);
  for (int y = 0; y < size.height; ++y) {
    for (int x = 0; x < size.width; ++x) {
      std::ranges::copy(colour_at(x, y), image.at(x, y).begin());
    }
  }
  return image;
}

Rgba grey(int level) {
  const auto byte = static_cast<std::uint8_t>(level);
  return {byte, byte, byte, 255};
}

Image opaque_noise(Size size, unsigned seed) {
  return reference::convert(noise_frame({nv12, size}, seed));
}

Image presented(Image filtered, Image original, Size viewport, const ViewSettings& view_settings,
                Orientation orientation = {},
                gl::Presenter::Reduction reduction = gl::Presenter::fastest_reduction()) {
  Recorder untimed;
  const gl::Texture after(filtered.size());
  const gl::Texture before(original.size());
  gl::TextureUpload(after).from(filtered.view(), untimed);
  gl::TextureUpload(before).from(original.view(), untimed);
  const gl::Texture screen(viewport);
  const gl::Framebuffer target(screen);
  gl::Presenter(reduction).draw(
      {after, before, {.orientation = orientation}, viewport, view_settings}, 0, untimed);
  return upright(screen.read(), {.flip_y = true});
}

Image presented(const Image& picture, Size viewport, const ViewSettings& view_settings = {}) {
  return presented(picture, picture, viewport, view_settings);
}

TEST(Presenter, ShowsEveryOrientationExactlyAtOneToOne) {
  const Image picture = opaque_noise({33, 20}, 1);
  for (unsigned bits = 0; bits < 8; ++bits) {
    const Orientation turn{(bits & 1U) != 0, (bits & 2U) != 0, (bits & 4U) != 0};
    EXPECT_TRUE(is_within(0, presented(picture, picture, turn.upright(picture.size()), {}, turn),
                          upright(picture, turn)))
        << bits;
  }
}

TEST(Presenter, MagnifiesWithHardEdges) {
  const Image picture = opaque_noise({4001, 9}, 2);
  const Zoom far_right{7.0, {3990.0 / 4001, 0.5}};
  EXPECT_TRUE(is_within(
      1, presented(picture, {70, 63}, {far_right}),
      painted({70, 63}, [&](int x, int y) { return picture.pixel({3985 + (x / 7), y / 7}); })));
}

TEST(Presenter, ReducesTheFinestStripesToNearlyEvenGrey) {
  const Image stripes = painted({960, 960}, [](int x, int /*y*/) { return grey(255 * (x % 2)); });
  for (const int side : {600, 500, 480, 401, 320, 211, 97, 31}) {
    const Image shown = presented(stripes, {side, side});
    for (int x = 1; x < side - 1; ++x) {
      ASSERT_NEAR(shown.at(x, side / 2)[0], 128, 20) << "at " << x << " of " << side;
    }
  }
}

TEST(Presenter, KeepsAThinLineAsBrightWhereverItIs) {
  for (int line = 100; line < 112; ++line) {
    const Image shown =
        presented(painted({370, 370}, [&](int /*x*/, int y) { return grey(y == line ? 255 : 0); }),
                  {100, 100});
    int light = 0;
    for (int y = 0; y < 100; ++y) {
      light += shown.at(50, y)[0];
    }
    EXPECT_NEAR(light, 255 / 3.7, 3) << line;
  }
}

TEST(Presenter, DownscalesAlikeWithOneOrTwoPixelsPerTap) {
  const Image picture = opaque_noise({120, 120}, 5);
  const Image black = painted(picture.size(), [](int /*x*/, int /*y*/) { return grey(0); });
  for (const int side : {119, 97, 61, 60, 59, 31}) {
    EXPECT_TRUE(is_within(
        2, presented(picture, {side, side}),
        presented(picture, black, {side, side}, {.comparison = Comparison::difference, .gain = 1})))
        << side;
  }
}

TEST(Presenter, ReducesAlikeWithAComputeShader) {
  using enum gl::Presenter::Reduction;
  Image after = opaque_noise({203, 117}, 3);
  after.at(100, 60)[3] = after.at(101, 60)[3] = 0;
  const Image before = opaque_noise(after.size(), 4);
  for (const auto& [viewport, comparison] : {std::pair(Size{150, 131}, Comparison::wipe),
                                             {{91, 37}, Comparison::side_by_side},
                                             {{70, 99}, Comparison::difference}}) {
    const ViewSettings view{.comparison = comparison};
    const Orientation turn{.transpose = comparison == Comparison::wipe, .flip_x = true};
    // Noise is steep, so a rounding of the sample positions can show.
    EXPECT_TRUE(is_within(2, presented(after, before, viewport, view, turn, compute),
                          presented(after, before, viewport, view, turn, fragment)))
        << viewport.width;
  }
}

TEST(Presenter, ShowsOneChannelAsGrey) {
  const Image picture = reference::convert(noise_frame({.size = {16, 8}}, 3));
  for (const Channel channel : {Channel::red, Channel::green, Channel::blue, Channel::alpha}) {
    EXPECT_TRUE(is_within(0, presented(picture, picture.size(), {.channel = channel}),
                          painted(picture.size(), [&](int x, int y) {
                            return grey(picture.at(x, y)[static_cast<int>(channel) - 1]);
                          })));
  }
}

TEST(Presenter, ComparesInEachWay) {
  const Size size{40, 10};
  const Image before = opaque_noise(size, 4);
  const Image after = reference::gaussian(before, 3, 0.4);
  EXPECT_TRUE(is_within(
      0, presented(after, before, size, {.comparison = Comparison::wipe, .wipe = 0.25}),
      painted(size, [&](int x, int y) { return (x < 10 ? before : after).pixel({x, y}); })));
  EXPECT_TRUE(
      is_within(0, presented(after, before, {88, 10}, {.comparison = Comparison::side_by_side}),
                painted({88, 10}, [&](int x, int y) {
                  const Image& side = x < 40 ? before : after;
                  return x % 48 < 40 ? side.pixel({x % 48, y}) : Rgba{};
                })));
  const Image amplified = painted(size, [&](int x, int y) {
    Rgba levels = grey(0);
    for (std::size_t c = 0; c < 3; ++c) {
      levels.at(c) = static_cast<std::uint8_t>(
          std::min(4 * std::abs(after.at(x, y)[c] - before.at(x, y)[c]), 255));
    }
    return levels;
  });
  EXPECT_TRUE(is_within(
      1, presented(after, before, size, {.comparison = Comparison::difference, .gain = 4}),
      amplified));
}

TEST(Presenter, DoesNotLetDifferencesCancelWhenReduced) {
  const Image flat = painted({64, 64}, [](int /*x*/, int /*y*/) { return grey(100); });
  const Image dithered =
      painted({64, 64}, [](int x, int y) { return grey(95 + ((x + y) % 2 * 10)); });
  EXPECT_NEAR(
      presented(dithered, flat, {16, 16}, {.comparison = Comparison::difference}).at(8, 8)[0],
      5 * 8, 1);
}

TEST(Presenter, ShowsPixelValuesWhenZoomedIn) {
  const Image shown = presented(painted({1, 1}, [](int /*x*/, int /*y*/) { return grey(107); }),
                                {23, 23}, {.channel = Channel::green});
  std::string ink;
  for (int y = 8; y < 15; ++y) {
    for (int x = 3; x < 20; ++x) {
      ink += shown.at(x, y)[0] == 107 ? ' ' : '#';
    }
    ink += '\n';
  }
  EXPECT_EQ(ink,
            "  #    ###  #####\n"
            " ##   #   #     #\n"
            "  #   #   #    # \n"
            "  #   #   #   #  \n"
            "  #   #   #  #   \n"
            "  #   #   #  #   \n"
            " ###   ###   #   \n");
}

TEST(Texture, RefusesASizeBeyondTheLimit) {
  EXPECT_THROW(gl::Texture({1'000'000, 1}), std::runtime_error);
}

}  // namespace
}  // namespace blitlens::test
