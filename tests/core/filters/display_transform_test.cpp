// Checks the display transform's definition, on the CPU, against values from elsewhere.
#include "core/filters/display_transform.hpp"

#include <cmath>
#include <limits>
#include <random>
#include <set>

#include <fmt/ranges.h>
#include <gmock/gmock.h>

#include "core/backends/cpu/displayed_colour.hpp"
#include "core/filters/icc_profile.hpp"
#include "core/filters/transfer_functions.hpp"
#include "tests/core/filters/icc_profiles.hpp"
#include "tests/support/shell.hpp"

namespace blitlens::test {
namespace {

using Levels = std::array<int, 3>;

testing::AssertionResult looks_like(const Rgba& shown, const Levels& expected, int tolerance = 0) {
  const bool is_near = std::ranges::equal(std::span(shown).first(3), expected, [&](int a, int b) {
    return std::abs(a - b) <= tolerance;
  });
  return testing::AssertionResult(is_near)
         << fmt::format("{} should be within {} of {}", shown, tolerance, expected);
}

/// `value` is in the source's own values.
Rgba shown_grey(const WorkingFormat& format, const DisplaySettings& settings, double value) {
  const double fraction = value / format.full_scale;
  return displayed_colour(format, settings, {fraction, fraction, fraction, 1});
}

TEST(DisplayTransform, CostsOrdinaryPicturesNothing) {
  for (const Colour& colour :
       {Colour{}, Colour{.primaries = Primaries::bt601}, Colour{.primaries = Primaries::bt709},
        Colour{.has_srgb_curve = true}, Colour{.icc_profile = icc::srgb()},
        Colour{.icc_profile = icc::cmyk()}}) {
    EXPECT_EQ(display_table({rgba8, colour}, {}), nullptr);
    EXPECT_EQ(display_table({rgba16, colour, 1023}, {ValueRange{0, 1023}}), nullptr);
  }
}

TEST(DisplayTransform, ReusesItsTablesWhenTwoFormatsAlternate) {
  const WorkingFormat pq{rgba16, {.transfer = Transfer::pq}, 1023};
  const DisplayTable first = display_table(pq, {});
  EXPECT_NE(display_table({grey32f, {}, 1}, {}), first);
  EXPECT_EQ(display_table(pq, {}), first);
}

TEST(DisplayTransform, StretchesTheRange) {
  struct Case {
    WorkingFormat format;
    ValueRange range;
  };
  const WorkingFormat floats{grey32f, {}, 1};
  for (const auto& [format, range] :
       {Case{{rgba8}, {10, 60}}, Case{{grey16, {}, 65535}, {60000, 60010}},
        Case{{rgba16, {}, 1023}, {64, 940}}, Case{floats, {-7.5, 2.5}}, Case{floats, {1, 0}},
        Case{floats, {1e-30, 6e-30}}, Case{floats, {-3e38, 3e38}}}) {
    for (const auto& [share, level] :
         {std::pair(-0.05, 0), {0, 0}, {0.2, 51}, {0.6, 153}, {1, 255}, {1.05, 255}}) {
      EXPECT_TRUE(looks_like(shown_grey(format, {range}, std::lerp(range.low, range.high, share)),
                             {level, level, level}))
          << range.low << " to " << range.high;
    }
  }
  EXPECT_EQ(shown_grey(floats, {ValueRange{5, 5}}, 4.9)[0], 0);
  EXPECT_EQ(shown_grey(floats, {ValueRange{5, 5}}, 5.1)[0], 255);
}

TEST(DisplayTransform, DoublesTheLightWithEachStop) {
  // sRGB's levels 99, 137 and 188 are 1/8, 1/4 and 1/2 of white's light.
  EXPECT_NEAR(shown_grey({rgba8}, {.exposure = 1}, 137)[0], 188, 1);
  EXPECT_EQ(shown_grey({rgba8}, {.exposure = -3}, 255)[0], 99);
  EXPECT_EQ(shown_grey({rgba32f, {}, 1}, {.exposure = -3}, srgb_signal(4))[0], 188);
  EXPECT_EQ(shown_grey({rgba32f, {.transfer = Transfer::linear}, 1}, {.exposure = -6}, 16)[0], 137);
  const WorkingFormat pq{rgba32f, {.transfer = Transfer::pq}, 1};
  EXPECT_EQ(shown_grey(pq, {.exposure = 2}, pq_signal(203.0 / 16))[0], 137);
}

TEST(DisplayTransform, ShowsTheRangeOfAnHdrPictureFromBlackToWhite) {
  for (const Transfer transfer : {Transfer::pq, Transfer::hlg}) {
    for (const ValueRange& range : {ValueRange{0, 200}, {300, 700}, {900, 1000}}) {
      const auto level = [&](double share) {
        return shown_grey({rgba16, {.transfer = transfer}, 1023}, {range},
                          std::lerp(range.low, range.high, share))[1];
      };
      EXPECT_EQ(level(0), 0) << range.low;
      EXPECT_THAT(level(0.3), testing::AllOf(testing::Gt(30), testing::Lt(250))) << range.low;
      EXPECT_EQ(level(1), 255) << range.low;
    }
  }
}

TEST(DisplayTransform, MarksWhatIsNotFiniteAndKeepsAlpha) {
  constexpr double infinity = std::numeric_limits<double>::infinity();
  for (const Transfer transfer : {Transfer::sdr, Transfer::linear, Transfer::pq}) {
    for (const Colormap map : {Colormap::gray, Colormap::turbo, Colormap::labels}) {
      const auto shown = [&](double green) {
        return displayed_colour({rgba32f, {.transfer = transfer}, 1}, {.colormap = map},
                                {0.5, green, 0.5, 0.2});
      };
      EXPECT_EQ(shown(std::nan("")), (Rgba{255, 0, 255, 255}));
      EXPECT_EQ(shown(infinity), (Rgba{255, 0, 0, 255}));
      EXPECT_EQ(shown(-infinity), (Rgba{0, 255, 255, 255}));
      EXPECT_EQ(shown(3e38)[3], 51);
    }
  }
}

TEST(DisplayTransform, HasThePublishedColourMaps) {
  using enum Colormap;
  struct Case {
    Colormap map;
    double position;
    Levels levels;
  };
  for (const auto& [map, position, levels] :
       {Case{gray, 0.2, {51, 51, 51}}, Case{turbo, 0, {48, 18, 59}}, Case{turbo, 1, {122, 4, 3}},
        Case{viridis, -1, {68, 1, 84}}, Case{viridis, 0.5, {33, 145, 140}},
        Case{viridis, 2, {253, 231, 37}}, Case{magma, 0, {0, 0, 4}},
        Case{magma, 1, {252, 253, 191}}, Case{coolwarm, 0, {59, 76, 192}},
        Case{coolwarm, 0.25, {141, 176, 254}}, Case{coolwarm, 0.5, {221, 221, 221}},
        Case{coolwarm, 0.75, {244, 154, 123}}, Case{coolwarm, 1, {180, 4, 38}}}) {
    EXPECT_TRUE(looks_like(colormap_colour(map, position), levels, 1)) << position;
  }
  // A map shows values, whatever light they stand for.
  EXPECT_EQ(
      shown_grey({grey16, {.transfer = Transfer::pq}, 1023}, {ValueRange{100, 500}, 1, magma}, 140),
      colormap_colour(magma, 0.2));
}

TEST(DisplayTransform, GivesEachLabelAColourOfItsOwn) {
  EXPECT_EQ(colormap_colour(Colormap::labels, 0), (Rgba{0, 0, 0, 255}));
  std::set<Rgba> colours;
  for (int label = -100; label < 4000; ++label) {
    colours.insert(colormap_colour(Colormap::labels, label));
  }
  EXPECT_EQ(colours.size(), 4100);
  const DisplaySettings settings{ValueRange{3, 9}, 2, Colormap::labels};
  for (const WorkingFormat& format : {WorkingFormat{rgba8}, {grey16, {}, 65535}}) {
    for (const double label : {1.0, 2.0, format.full_scale - 1}) {
      EXPECT_EQ(shown_grey(format, settings, label), colormap_colour(Colormap::labels, label));
    }
  }
}

TEST(DisplayTransform, GivesTheNitsOfHdr) {
  // The reference levels of ITU-R BT.2408.
  EXPECT_NEAR(luminance_nits({0.5807, 0.5807, 0.5807}, {.transfer = Transfer::pq}).value_or(0), 203,
              0.5);
  EXPECT_NEAR(luminance_nits({0.75, 0.75, 0.75}, {.transfer = Transfer::hlg}).value_or(0), 203,
              0.5);
  EXPECT_NEAR(luminance_nits({1, 0, 0}, {.transfer = Transfer::pq}).value_or(0), 2627, 1);
  EXPECT_EQ(luminance_nits({1, 1, 1}, {}), std::nullopt);
}

TEST(DisplayTransform, AppliesIccProfilesAsLittleCmsDoes) {
  std::mt19937 random(1);
  const IccProfile grey_profile = icc::grey(1.8);
  for (const IccProfile& profile : {icc::wide_gamut(), grey_profile, icc::look_up_table()}) {
    EXPECT_EQ(problem_with(profile), "");
    for (int i = 0; i < 50; ++i) {
      std::array<std::uint8_t, 3> levels{};
      std::ranges::generate(levels, [&] { return static_cast<std::uint8_t>(random()); });
      if (profile == grey_profile) {
        levels.fill(levels[0]);
      }
      // The profile replaces the tags.
      const Rgba shown =
          displayed_colour({rgba8, {.primaries = Primaries::bt2020, .icc_profile = profile}}, {},
                           {levels[0] / 255.0, levels[1] / 255.0, levels[2] / 255.0, 1});
      const auto [red, green, blue] = icc::to_srgb(profile, levels);
      ASSERT_TRUE(looks_like(shown, {red, green, blue}, 1)) << fmt::format("{}", levels);
    }
  }
}

TEST(DisplayTransform, SaysWhyItIgnoresAProfile) {
  EXPECT_EQ(problem_with({}), "");
  EXPECT_THAT(problem_with(icc::cmyk()), testing::HasSubstr("CMYK"));
  const std::vector<std::uint8_t> whole = *icc::wide_gamut().bytes;
  for (const std::size_t length : {std::size_t{0}, std::size_t{100}, whole.size() / 2}) {
    const IccProfile cut{std::make_shared<std::vector<std::uint8_t>>(whole.data(), &whole[length])};
    EXPECT_THAT(problem_with(cut), testing::HasSubstr("is ignored")) << length;
    EXPECT_EQ(display_table({rgba8, {.icc_profile = cut}}, {}), nullptr);
  }
}

// zscale converts light and primaries, and has no roll-off. So HDR is compared below the knee.
TEST(DisplayTransform, ConvertsLightAndGamutAsZscaleDoes) {
  if (run("ffmpeg -hide_banner -filters | grep -q zscale").status != 0) {
    GTEST_SKIP() << "this ffmpeg has no zscale filter";
  }
  struct Case {
    Colour colour;
    const char* options = "";
    float highest = 1;
  };
  using enum Transfer;
  constexpr auto bt2020 = Primaries::bt2020;
  constexpr auto p3 = Primaries::p3;
  const std::array cases{
      Case{{.primaries = bt2020}, "tin=bt709:pin=bt2020:t=bt709", 1},
      Case{{.primaries = p3, .has_srgb_curve = true},
           "tin=iec61966-2-1:pin=smpte432:t=iec61966-2-1",
           1},
      Case{{.transfer = linear, .primaries = bt2020}, "tin=linear:pin=bt2020:t=iec61966-2-1", 1},
      Case{{.transfer = pq}, "tin=smpte2084:pin=bt2020:t=iec61966-2-1:npl=203", 0.49F},
      Case{{.transfer = pq, .primaries = p3},
           "tin=smpte2084:pin=smpte432:t=iec61966-2-1:npl=203",
           0.49F},
      Case{{.transfer = hlg}, "tin=arib-std-b67:pin=bt2020:t=iec61966-2-1:npl=203", 0.6F}};
  constexpr int count = 256;
  for (const auto& [colour, options, highest] : cases) {
    cv::Mat1f gbr(3, count);
    cv::RNG(2).fill(gbr, cv::RNG::UNIFORM, 0, highest);
    write_file("signal.raw", {gbr.ptr<char>(), gbr.total() * sizeof(float)});
    Outcome zscale = run(fmt::format(
        "ffmpeg -v error -f rawvideo -pix_fmt gbrpf32le -s 16x16 -i signal.raw -vf "
        "zscale=min=gbr:m=gbr:rin=full:r=full:p=bt709:agamma=0:{} -f rawvideo -pix_fmt gbrpf32le -",
        options));
    ASSERT_EQ(zscale.out.size(), gbr.total() * sizeof(float)) << zscale.err;
    cv::Mat1b theirs;
    cv::Mat(gbr.size(), CV_32F, zscale.out.data()).convertTo(theirs, CV_8U, 255);
    for (int i = 0; i < count; ++i) {
      ASSERT_TRUE(looks_like(
          displayed_colour({rgba32f, colour, 1}, {}, {gbr(2, i), gbr(0, i), gbr(1, i), 1}),
          {theirs(2, i), theirs(0, i), theirs(1, i)}, 1))
          << options;
    }
  }
}

// These levels are from libplacebo 4.208, which needs Vulkan and so is not run here. Its options
// were tonemapping=bt.2390, tonemapping_param=0.5, tonemapping_mode=max, tonemapping_crosstalk=0,
// peak_detect=0 and gamut_mode=clip. It also lifts black, for a display with a contrast of 1000:1.
TEST(DisplayTransform, RollsHighlightsOffAsLibplaceboDoes) {
  const WorkingFormat format{rgba16, {.transfer = Transfer::pq, .peak_nits = 10000}, 65535};
  for (const auto& [nits, levels] : {std::pair<Levels, Levels>{{100, 100, 100}, {167, 167, 167}},
                                     {{203, 203, 203}, {197, 197, 197}},
                                     {{400, 400, 400}, {221, 221, 221}},
                                     {{1000, 1000, 1000}, {242, 242, 242}},
                                     {{4000, 4000, 4000}, {254, 254, 254}},
                                     {{300, 150, 100}, {241, 146, 123}},
                                     {{200, 500, 250}, {48, 235, 159}},
                                     {{300, 400, 900}, {121, 169, 247}}}) {
    const Rgba shown = displayed_colour(
        format, {}, {pq_signal(nits[0]), pq_signal(nits[1]), pq_signal(nits[2]), 1});
    EXPECT_TRUE(looks_like(shown, levels, 3));
  }
}

}  // namespace
}  // namespace blitlens::test
