// Compares conversion and every filter, in the 16-bit and float working formats and on every
// strategy, with the definitions in double precision.
#include <limits>

#include <gmock/gmock.h>

#include "core/image/mat.hpp"
#include "tests/support/conformance.hpp"

namespace blitlens::test {
namespace {

/// One code at the source's depth, or 1e-5 of full scale for floats.
double tolerance_for(const PixelFormat& source) {
  return source.is_float ? 1e-5 : 1.0 / ((1 << source.depth) - 1);
}

/// Noise, which in floats also has NaN and both infinities, far enough apart to be told from each
/// other.
Frame deep_noise(const PixelFormat& pixel, Size size) {
  const Frame frame = next_frame({pixel, size, {.range = Range::full}}, 16);
  if (pixel.is_float && size.width > 100) {
    using Limits = std::numeric_limits<float>;
    cv::Mat samples = as_mat(std::get<HostPicture>(frame.picture), 0);
    *samples.ptr<float>(3, 5) = Limits::quiet_NaN();
    *samples.ptr<float>(size.height - 3, 20) = Limits::infinity();
    *samples.ptr<float>(4, 35) = -Limits::infinity();
  }
  return frame;
}

/// Every filter but `difference`, with settings that reach each of its branches.
FilterChain filters_to_compare() {
  FilterChain filters;
  for (const char* spec : {"gaussian:size=3,sigma=0.8",
                           "gaussian:size=31",
                           "gaussian:size=63,sigma=20",
                           "box:size=5",
                           "box:size=17",
                           "median:size=3",
                           "median:size=5",
                           "bilateral:size=5,sigma_color=200",
                           "sharpen:amount=0.6",
                           "sobel:gain=0.25",
                           "laplacian:gain=0.3",
                           "dilate:size=3",
                           "erode:size=7",
                           "levels:gamma=2.2",
                           "levels:brightness=-20,contrast=1.5,gamma=0.6",
                           "levels:saturation=0.3",
                           "threshold:level=3.6",
                           "grayscale",
                           "invert",
                           "pixelate:size=11"}) {
    filters.push_back(Filter::parse(spec));
  }
  for (const std::string_view type : Filter::parse("threshold").parameters().back().choices) {
    filters.push_back(Filter::parse(fmt::format("threshold:level=90,maximum=200.5,type={}", type)));
  }
  return filters;
}

class DeepConformance : public EachStrategyOnNoise {
 protected:
  /// Checks the texture's type and values. Only floats keep what lies outside 0 to 1.
  static void expect_values(const Frame& frame, const ExactImage& expected, std::string_view what) {
    const PictureFormat& format = frame.format();
    const cv::Mat actual = render_values(frame);
    ASSERT_EQ(actual.type(), CV_MAKETYPE(format.pixel.is_float ? CV_32F : CV_16U,
                                         format.pixel.layout == Layout::grey ? 1 : 4));
    EXPECT_EQ(
        first_mismatch(ExactImage(actual), format.pixel.is_float ? expected : expected.clipped(),
                       tolerance_for(format.pixel)),
        "")
        << what << " in " << describe(format);
  }

  static void expect_every_filter(const PixelFormat& pixel) {
    // The last size is wider than a separable filter's tile, and the one before is higher than a
    // tile and its window.
    for (const Size size : {Size{1, 1}, Size{3, 5}, Size{35, 83}, Size{451, 17}}) {
      const Frame frame = deep_noise(pixel, size);
      const ExactImage input = reference::signal(frame);
      for (const Filter& filter : filters_to_compare()) {
        // With an infinity, saturation would make a grey pixel NaN. One channel has none to change.
        const bool has_no_effect = pixel.layout == Layout::grey &&
                                   filter.spec().find("saturation=0.3") != std::string::npos;
        pipeline().configure({GetParam(), {filter}});
        expect_values(frame, has_no_effect ? input : reference::filtered(input, filter),
                      filter.spec());
      }
    }
  }
};

TEST(DeepFilters, AreAllCompared) {
  const FilterChain compared = filters_to_compare();
  for (const FilterKind& kind : filter_catalogue()) {
    EXPECT_TRUE(kind.needs_previous || std::ranges::count(compared, &kind, &Filter::kind) > 0)
        << kind.name;
  }
}

TEST_P(DeepConformance, ConvertsWithoutLoss) {
  using enum Layout;
  constexpr auto formats = std::to_array<PixelFormat>({{planar, {2, 2}, 10},
                                                       {planar, {2, 1}, 12},
                                                       {planar, {1, 1}, 16, 0, true},
                                                       {semi_planar, {2, 2}, 10, 6},
                                                       {semi_planar, {2, 2}, 16},
                                                       {gbr, {1, 1}, 10},
                                                       {Layout::rgba, {1, 1}, 16},
                                                       {bgr, {1, 1}, 16},
                                                       {grey, {1, 1}, 12},
                                                       {grey, {1, 1}, 16},
                                                       {grey, {1, 1}, 16, 0, false, true},
                                                       {grey, {1, 1}, 32, 0, false, true},
                                                       {gbr, {1, 1}, 32, 0, true, true},
                                                       {rgb, {1, 1}, 32, 0, false, true},
                                                       {bgra, {1, 1}, 16, 0, false, true}});
  for (const PixelFormat& pixel : formats) {
    for (const Range range : {Range::limited, Range::full}) {
      const Frame frame = next_frame({pixel, {67, 35}, {Matrix::bt2020, range}}, 16);
      expect_values(frame, reference::signal(frame), "the conversion");
    }
  }
}

TEST_P(DeepConformance, BlursAFlatPictureToItself) {
  const cv::Scalar colour(1, 0x80ff, 65534, 65535);
  const cv::Mat flat(40, 150, CV_16UC4, colour);
  const Frame frame{HostPicture{{rgba16, {flat.cols, flat.rows}}, {{{flat.data, flat.step}}}}};
  for (const std::string_view blur : {"gaussian:size=9", "gaussian:size=31", "box:size=33"}) {
    use(GetParam(), {blur});
    EXPECT_EQ(cv::norm(render_values(frame), flat, cv::NORM_INF), 0) << blur;
  }
}

TEST_P(DeepConformance, KeepsEveryBitOfAnUnfilteredPicture) {
  for (const PixelFormat& pixel : {grey16, rgba16, grey32f, rgba32f}) {
    const Frame frame = deep_noise(pixel, {131, 9});
    const cv::Mat stored = as_mat(std::get<HostPicture>(frame.picture), 0);
    EXPECT_EQ(first_mismatch(ExactImage(render_values(frame)), ExactImage(stored), 0), "")
        << describe(pixel);
  }
}

TEST_P(DeepConformance, FiltersGrey16) {
  expect_every_filter(grey16);
}

TEST_P(DeepConformance, FiltersRgba16) {
  expect_every_filter(rgba16);
}

TEST_P(DeepConformance, FiltersGreyFloats) {
  expect_every_filter(grey32f);
}

TEST_P(DeepConformance, FiltersRgbaFloats) {
  expect_every_filter(rgba32f);
}

TEST_P(DeepConformance, RunsAChainWithADifference) {
  use(GetParam(), {"invert", "median", "difference:gain=0.5", "invert"});
  for (const PixelFormat& pixel : {p010, grey16, rgba32f}) {
    const auto before_difference = [](const Frame& frame) {
      return reference::filtered(
          reference::filtered(reference::signal(frame), Filter::parse("invert")),
          Filter::parse("median"));
    };
    Frame frame = next_frame({pixel, {66, 34}});
    // The first frame primes the history, and the second finds it there.
    for (int turn = 0; turn < 2; ++turn) {
      const ExactImage previous = before_difference(frame);
      frame = following(frame);
      const ExactImage change = reference::filtered(
          before_difference(frame), Filter::parse("difference:gain=0.5"), &previous);
      expect_values(frame, reference::filtered(change, Filter::parse("invert")), "the chain");
    }
    EXPECT_THAT(kernel_names(),
                testing::ElementsAre("convert+invert", "median", "difference+invert"));
  }
}

TEST_P(DeepConformance, GivesEachFieldItsOwnChroma) {
  for (const Size size : {Size{66, 36}, Size{67, 34}, Size{5, 3}}) {
    EXPECT_TRUE(converts({nv12, size, {.has_field_chroma = true}}));
    EXPECT_TRUE(converts({yuv420p, size, {.has_field_chroma = true}}));
    const Frame frame =
        next_frame({{Layout::planar, {2, 2}, 10}, size, {.has_field_chroma = true}});
    expect_values(frame, reference::signal(frame), "the conversion");
  }
}

INSTANTIATE_TEST_SUITE_P(Each, DeepConformance, testing::ValuesIn(all_strategies()), strategy_name);

}  // namespace
}  // namespace blitlens::test
