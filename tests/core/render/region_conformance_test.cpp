// Checks filters' regions, the pixelate filter and a rectangle's statistics on every strategy, in
// every working format and orientation.
#include <cmath>
#include <limits>

#include <gmock/gmock.h>

#include "core/image/mat.hpp"
#include "core/image/region.hpp"
#include "tests/support/conformance.hpp"

namespace blitlens::test {
namespace {

constexpr std::array working_pixels{rgba8, grey16, rgba16, grey32f, rgba32f};

/// The eight orientations in turn.
Orientation nth_orientation(int n) {
  return {(n & 1) != 0, (n & 2) != 0, (n & 4) != 0};
}

Frame turned_noise(const PixelFormat& pixel, Orientation orientation, Size size = {130, 67}) {
  Frame frame = next_frame({pixel, size, {.range = Range::full}}, 16);
  frame.presentation.orientation = orientation;
  return frame;
}

ExactImage upright_image(const ExactImage& stored, const Frame& frame) {
  const Orientation orientation = frame.presentation.orientation;
  return {orientation.upright(stored.size()), [&](int x, int y) {
            const Point from = orientation.stored_point({x, y}, stored.size());
            return stored.at(from.x, from.y);
          }};
}

class RegionConformance : public EachStrategyOnNoise {
 protected:
  static ExactImage rendered(const Frame& frame) {
    return upright_image(ExactImage(render_values(frame)), frame);
  }

  static ExactImage rendered(const Frame& frame, const FilterChain& chain) {
    pipeline().configure({GetParam(), chain});
    return rendered(frame);
  }

  /// `codes` is the tolerance of integer formats. Floats have one of 1e-5.
  static void expect_reference(const Frame& frame, const Filter& filter, double codes) {
    const PixelFormat& pixel = frame.format().pixel;
    const ExactImage expected =
        reference::filtered(upright_image(reference::signal(frame), frame), filter);
    EXPECT_EQ(
        first_mismatch(rendered(frame, {filter}), pixel.is_float ? expected : expected.clipped(),
                       pixel.is_float ? 1e-5 : codes / ((1 << pixel.depth) - 1)),
        "")
        << filter.spec() << " in " << describe(frame.format());
  }
};

TEST_P(RegionConformance, PixelateGivesTheMeanOfEachUprightBlock) {
  int turn = 0;
  for (const PixelFormat& pixel : working_pixels) {
    for (const int size : {2, 7, 50, 1024}) {
      // A mean is rounded once, so it is half a code off at most, apart from float arithmetic.
      expect_reference(turned_noise(pixel, nth_orientation(turn++)),
                       Filter::parse(fmt::format("pixelate:size={}", size)), 0.55);
    }
    expect_reference(turned_noise(pixel, nth_orientation(turn++), {1, 1}),
                     Filter::parse("pixelate"), 0.01);
  }
}

TEST_P(RegionConformance, PixelateKeepsAFlatPictureInTheLargestBlock) {
  const Frame frame = turned_noise(grey16, {}, {1024, 9});
  for (const int code : {65535, 43691}) {
    as_mat(std::get<HostPicture>(frame.picture), 0) = code;
    expect_reference(frame, Filter::parse("pixelate:size=1024"), 0.01);
  }
}

TEST_P(RegionConformance, AFilterGivesItsWholePictureResultInsideAndNothingOutside) {
  // In the middle, one pixel, on two edges, and beyond the other two.
  constexpr std::array regions{"21x13+37+29", "1x1+65+64", "33x9+0+0", "500x500+41+50"};
  int turn = 0;
  for (const PixelFormat& pixel : working_pixels) {
    for (const char* spec : {"invert", "gaussian:size=31", "median", "sobel:gain=0.25",
                             "laplacian:gain=0.3", "dilate", "pixelate:size=9"}) {
      const Frame frame = turned_noise(pixel, nth_orientation(turn));
      Filter filter = Filter::parse(spec);
      const ExactImage plain = rendered(frame, {});
      const ExactImage whole = rendered(frame, {filter});
      const Rect region = parse_rect(regions.at((turn + (turn / 8)) % regions.size()), "region");
      filter.set_region(region);
      const ExactImage expected(plain.size(), [&](int x, int y) {
        return (region.contains({x, y}) ? whole : plain).at(x, y);
      });
      EXPECT_EQ(first_mismatch(rendered(frame, {filter}), expected, 0), "")
          << filter.spec() << " in " << describe(pixel) << ", orientation " << turn % 8;
      if (pixel == rgba8) {  // DeepConformance compares the other formats' whole pictures
        expect_reference(frame, filter, 1);
      }
      ++turn;
    }
  }
}

TEST_P(RegionConformance, RegionsOverlapInOrderWithADifferenceAndTheHistogram) {
  const FilterChain chain{Filter::parse("invert:region=40x30+10+20"),
                          Filter::parse("dilate:region=30x90+35+5"),
                          Filter::parse("difference:region=50x50+3+45"), Filter::parse("invert"),
                          Filter::parse("median:region=9x9+30+40")};
  for (const bool computes_histogram : {false, true}) {
    pipeline().configure(
        {.strategy = GetParam(),
         .filters = chain,
         .inspection = {.analyses = computes_histogram ? AnalysisSet{Analysis::histogram}
                                                       : AnalysisSet()}});
    Frame frame = turned_noise(rgba8, nth_orientation(3));
    const auto input = [&] { return upright_image(reference::signal(frame), frame); };
    const auto ahead = [&] {
      return reference::filtered(reference::filtered(input(), chain[0]), chain[1]);
    };
    // The first frame primes the history, and the second finds it there.
    for (int turn = 0; turn < 2; ++turn) {
      const ExactImage previous = ahead();
      frame = following(frame);
      frame.presentation.orientation = nth_orientation(3);
      ExactImage expected = reference::filtered(ahead(), chain[2], &previous);
      expected = reference::filtered(reference::filtered(expected, chain[3]), chain[4]);
      EXPECT_EQ(first_mismatch(rendered(frame), expected, 1e-9), "");
      if (computes_histogram) {
        pipeline().finish();
        ASSERT_NE(pipeline().analysis_results().histogram, nullptr);
        EXPECT_TRUE(*pipeline().analysis_results().histogram ==
                    reference::histogram(input().to_image(), expected.to_image()));
      }
    }
  }
}

TEST_P(RegionConformance, ARegionOutsideThePictureIsAnErrorUnlessItIsAllowed) {
  const Frame frame = turned_noise(rgba8, {.transpose = true});
  const ExactImage plain = rendered(frame, {});
  Settings settings{GetParam(), {Filter::parse("invert:region=9x9+67+0")}};
  pipeline().configure(settings);
  EXPECT_THAT([&] { pipeline().render(frame); },
              testing::ThrowsMessage<Error>(
                  testing::StrEq("invert: region 9x9+67+0 is outside the 67x130 picture")));
  settings.allows_regions_outside = true;
  pipeline().configure(settings);
  EXPECT_EQ(first_mismatch(rendered(frame), plain, 0), "");
}

TEST_P(RegionConformance, ARectangleIsMeasuredInTheSourcesValues) {
  for (const PixelFormat& pixel : {rgba8, PixelFormat{Layout::grey, {1, 1}, 10}, rgba32f}) {
    const Frame frame = turned_noise(pixel, nth_orientation(5));
    const double scale = pixel.is_float ? 1 : (1 << pixel.depth) - 1;
    const ExactImage values = upright_image(reference::signal(frame), frame);
    rendered(frame, {});
    EXPECT_FALSE(pipeline().read_region({67, 0, {5, 5}}).has_value());
    const RegionReading reading =
        pipeline().read_region({60, 11, {20, 9}}).value_or(RegionReading{});
    EXPECT_EQ(reading.upright, Rect(60, 11, {7, 9}));
    ASSERT_EQ(reading.channels.size(), pixel.layout == Layout::grey ? 1 : 4);
    for (std::size_t c = 0; const ChannelStatistics& channel : reading.channels) {
      std::vector<double> samples;
      double mean = 0;
      double mean_square = 0;
      for (int i = 0; i < 63; ++i) {
        const double sample = values.at(60 + (i % 7), 11 + (i / 7)).at(c) * scale;
        samples.push_back(sample);
        mean += sample / 63;
        mean_square += sample * sample / 63;
      }
      EXPECT_NEAR(channel.minimum, std::ranges::min(samples), 1e-9);
      EXPECT_NEAR(channel.maximum, std::ranges::max(samples), 1e-9);
      EXPECT_NEAR(channel.mean, mean, 1e-9);
      EXPECT_NEAR(channel.standard_deviation, std::sqrt(mean_square - (mean * mean)), 1e-9);
      ++c;
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Each, RegionConformance, testing::ValuesIn(all_strategies()),
                         strategy_name);

TEST(ChannelStatistics, CountWhatIsNotFiniteAndKeepASmallSpreadOfLargeValues) {
  using Limits = std::numeric_limits<float>;
  cv::Mat1f pixels(602, 1000, 16'000'000.0F);  // more than one strip
  pixels.rowRange(301, 601) = 16'000'002.0F;
  pixels.row(0) = Limits::quiet_NaN();
  pixels.row(601) = -Limits::infinity();
  const WorkingFormat format{.pixel = grey32f, .full_scale = 1};
  EXPECT_THAT(channel_statistics(pixels, format),
              testing::ElementsAre(
                  testing::FieldsAre(16'000'000, 16'000'002, testing::DoubleNear(16'000'001, 1e-6),
                                     testing::DoubleNear(1, 1e-6), 600'000, 1000, 1000)));
  const ChannelStatistics none = channel_statistics(pixels.row(0), format).at(0);
  EXPECT_TRUE(std::isnan(none.minimum) && std::isnan(none.mean));
  EXPECT_EQ(none.nan_count, 1000);
}

}  // namespace
}  // namespace blitlens::test
