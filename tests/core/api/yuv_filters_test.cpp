// Tests that Filters keep every bit of YUV planes, and their sharp chroma.
#include <fmt/format.h>
#include <opencv2/imgproc.hpp>

#include "blitlens/video.hpp"
#include "tests/core/api/memory_fixtures.hpp"
#include "tests/support/clips.hpp"

namespace blitlens::test {
namespace {

struct YuvLayout {
  const char* name;
  int depth;
  bool is_planar;

  /// The codes that make one 8-bit level.
  double level() const { return 1 << (depth - 8); }
  /// The stored value of one code.
  double code() const { return depth == 8 || is_planar ? 1 : 1 << (16 - depth); }
};

constexpr auto yuv_layouts = std::to_array<YuvLayout>({{"NV12", 8, false},
                                                       {"I420", 8, true},
                                                       {"P010", 10, false},
                                                       {"P012", 12, false},
                                                       {"yuv420p10", 10, true}});

/// The code values of a 4:2:0 picture, as CV_32FC1 and CV_32FC2.
struct YuvCodes {
  cv::Mat y;
  cv::Mat uv;
};

cv::Mat scaled_to(int depth, const cv::Mat& plane, double factor) {
  cv::Mat result;
  plane.convertTo(result, depth, factor);
  return result;
}

/// Random codes from 1 to 250 in 8-bit terms. Most of the colours lie outside RGB.
YuvCodes random_codes(cv::Size size, const YuvLayout& layout, unsigned seed) {
  cv::RNG random(seed);
  const auto plane = [&](cv::Size samples, int type) {
    cv::Mat codes(samples, type);
    random.fill(codes, cv::RNG::UNIFORM, layout.level(), 251 * layout.level());
    return scaled_to(CV_32F, codes, 1);
  };
  return {plane(size, CV_16UC1), plane({(size.width + 1) / 2, (size.height + 1) / 2}, CV_16UC2)};
}

cv::Mat resized_by(const cv::Mat& plane, double factor) {
  cv::Mat result;
  cv::resize(plane, result, {}, factor, factor, factor > 1 ? cv::INTER_NEAREST : cv::INTER_AREA);
  return result;
}

/// The negative of limited-range YUV.
YuvCodes inverse_of(const YuvCodes& codes, const YuvLayout& layout) {
  return {(251 * layout.level()) - codes.y, cv::Scalar::all(256 * layout.level()) - codes.uv};
}

/// Applies `filter` to the picture as Y, U and V at full resolution. A chroma sample stands for its
/// block of four pixels.
YuvCodes filtered_at_full_resolution(const YuvCodes& codes, const auto& filter) {
  cv::Mat yuv;
  cv::merge(std::vector{codes.y, resized_by(codes.uv, 2)}, yuv);
  filter(yuv);
  YuvCodes result{cv::Mat(yuv.size(), CV_32FC1), cv::Mat(yuv.size(), CV_32FC2)};
  cv::mixChannels(std::vector{yuv}, std::vector{result.y, result.uv}, {0, 0, 1, 1, 2, 2});
  return {result.y, resized_by(result.uv, 0.5)};
}

void expect_codes(const YuvCodes& actual, const YuvCodes& expected, double tolerance = 0) {
  EXPECT_TRUE(agrees(actual.y, expected.y, tolerance)) << "in Y";
  EXPECT_TRUE(agrees(actual.uv, expected.uv, tolerance)) << "in U or V";
}

/// The largest error of a correctly rounded code, with a margin for float arithmetic.
constexpr double half_a_code = 0.52;

template <class MemoryFixture>
class YuvFilters : public MemoryFixture {
 protected:
  using Planes = YuvPlanes<typename MemoryFixture::View>;

  static Planes planes_of(const YuvCodes& codes, const YuvLayout& layout) {
    const auto stored = [&](const cv::Mat& plane) {
      return MemoryFixture::put(
          scaled_to(layout.depth == 8 ? CV_8U : CV_16U, plane, layout.code()));
    };
    std::vector<cv::Mat> chroma;
    cv::split(codes.uv, chroma);
    return (layout.is_planar ? Planes::planar(stored(codes.y), stored(chroma[0]), stored(chroma[1]))
                             : Planes(stored(codes.y), stored(codes.uv)))
        .with_depth(layout.depth);
  }

  static YuvCodes codes_of(const Planes& planes, const YuvLayout& layout) {
    cv::Mat uv = MemoryFixture::fetch(planes.is_planar() ? planes.u() : planes.uv());
    if (planes.is_planar()) {
      cv::merge(std::vector{uv.clone(), MemoryFixture::fetch(planes.v())}, uv);
    }
    return {scaled_to(CV_32F, MemoryFixture::fetch(planes.y()), 1 / layout.code()),
            scaled_to(CV_32F, uv, 1 / layout.code())};
  }

  /// Filters in place, and checks that a separate target gets the same codes.
  static YuvCodes filtered(Filters& filters, const YuvCodes& codes, const YuvLayout& layout) {
    const Planes planes = planes_of(codes, layout);
    const Planes target = planes_of(random_codes(codes.y.size(), layout, 99), layout);
    MemoryFixture::run(filters, planes, target);
    MemoryFixture::run(filters, planes);
    YuvCodes result = codes_of(planes, layout);
    expect_codes(codes_of(target, layout), result, 1);
    return result;
  }

  /// Calls `check(filters, layout)` for every layout.
  static void for_each_layout(const std::vector<std::string>& specs, const auto& check) {
    Filters filters(specs);
    for (const YuvLayout& layout : yuv_layouts) {
      SCOPED_TRACE(fmt::format("{} on {}", specs.empty() ? "no filter" : specs[0], layout.name));
      check(filters, layout);
    }
  }
};
using YuvFixtures = testing::Types<OnHost, OnOpenCl, OnCuda>;
TYPED_TEST_SUITE(YuvFilters, YuvFixtures, );

TYPED_TEST(YuvFilters, InvertingVideoTwiceRestoresEverySample) {
  Filters invert({"invert"});
  for (const auto& [clip, layout] :
       {std::pair(open_gop_clip(), yuv_layouts[0]), {pq_clip(), yuv_layouts[2]}}) {
    // NOLINTNEXTLINE(*-optional-access): it would throw
    const auto video = VideoReader<YuvPlanes<cv::Mat>>(clip).read().value().picture;
    const YuvPlanes planes(this->put(video.y()), this->put(video.uv()), video.colour());
    YuvCodes expected = this->codes_of(planes, layout);
    this->run(invert, planes);
    this->run(invert, planes);
    // The negatives of the most extreme codes are not codes.
    expected.y = cv::min(expected.y, 251 * layout.level());
    expected.uv = cv::max(expected.uv.reshape(1), 1);
    expected.uv = expected.uv.reshape(2);
    expect_codes(this->codes_of(planes, layout), expected);
  }
}

TYPED_TEST(YuvFilters, InvertIsExactForEveryColourAndAnOddSize) {
  this->for_each_layout({"invert"}, [this](Filters& filters, const YuvLayout& layout) {
    const YuvCodes codes = random_codes({37, 21}, layout, 1);
    expect_codes(this->filtered(filters, codes, layout), inverse_of(codes, layout));
  });
}

TYPED_TEST(YuvFilters, AChainThatDoesNothingChangesNoSample) {
  for (const auto& specs : std::vector<std::vector<std::string>>{
           {}, {"levels", "invert", "invert"}, {"sharpen:amount=0"}}) {
    this->for_each_layout(specs, [this](Filters& filters, const YuvLayout& layout) {
      const YuvCodes codes = random_codes({37, 21}, layout, 2);
      const auto source = this->planes_of(codes, layout);
      const auto copy = this->planes_of(random_codes({37, 21}, layout, 3), layout);
      this->run(filters, source, copy);
      this->run(filters, copy, copy);
      expect_codes(this->codes_of(copy, layout), codes);
    });
  }
}

TYPED_TEST(YuvFilters, ABlurIsThatOfEachPlaneWithOrWithoutOtherFilters) {
  const auto check = [this](const std::vector<std::string>& specs, const auto& blur) {
    this->for_each_layout(specs, [&](Filters& filters, const YuvLayout& layout) {
      const YuvCodes codes = random_codes({40, 24}, layout, 4);
      YuvCodes actual = this->filtered(filters, codes, layout);
      YuvCodes expected =
          filtered_at_full_resolution(specs.size() > 1 ? inverse_of(codes, layout) : codes, blur);
      const cv::Rect inside(2, 2, 16, 8);  // a chroma plane is mirrored about its own last sample
      actual.uv = actual.uv(inside);
      expected.uv = expected.uv(inside);
      expect_codes(actual, expected, half_a_code);
    });
  };
  const auto gaussian = [](cv::Mat& yuv) { cv::GaussianBlur(yuv, yuv, {7, 7}, 1.5); };
  check({"gaussian:size=7,sigma=1.5"}, gaussian);
  check({"gaussian:size=7,sigma=1.5", "invert"}, gaussian);
  check({"box:size=5"}, [](cv::Mat& yuv) { cv::blur(yuv, yuv, {5, 5}); });
}

TYPED_TEST(YuvFilters, AMedianKeepsSaturatedBarsAndTheirEdges) {
  this->for_each_layout({"median"}, [this](Filters& filters, const YuvLayout& layout) {
    const YuvCodes colours = random_codes({18, 1}, layout, 5);
    YuvCodes bars;
    cv::resize(colours.y.colRange(0, 9), bars.y, {36, 8}, 0, 0, cv::INTER_NEAREST);
    cv::resize(colours.uv, bars.uv, {18, 4}, 0, 0, cv::INTER_NEAREST);
    expect_codes(this->filtered(filters, bars, layout), bars);
  });
}

TYPED_TEST(YuvFilters, DilateWorksOnUnclippedRgb) {
  this->for_each_layout({"dilate"}, [this](Filters& filters, const YuvLayout& layout) {
    const YuvCodes codes = random_codes({24, 12}, layout, 6);
    const YuvCodes expected = filtered_at_full_resolution(codes, [&](cv::Mat& yuv) {
      // BT.709 in limited range. Offsets make no difference to a maximum.
      const cv::Matx33d to_rgb =
          cv::Matx33d(1, 0, 1.5748, 1, -0.1873243, -0.4681243, 1, 1.8556, 0) *
          cv::Matx33d::diag({1 / 219.0, 1 / 224.0, 1 / 224.0});
      cv::transform(yuv.clone(), yuv, to_rgb);
      cv::dilate(yuv, yuv, cv::Mat());
      cv::transform(yuv.clone(), yuv, to_rgb.inv());
    });
    const double highest = (1 << layout.depth) - 1;
    expect_codes(this->filtered(filters, codes, layout),
                 {cv::min(expected.y, highest), expected.uv}, half_a_code);
  });
}

TYPED_TEST(YuvFilters, DifferenceSeesAChangeOfOneCode) {
  this->for_each_layout({"difference:gain=2"}, [this](Filters& filters, const YuvLayout& layout) {
    const YuvCodes first = random_codes({10, 6}, layout, 7);
    const auto second = this->planes_of({first.y + 1, first.uv}, layout);
    this->run(filters, this->planes_of(first, layout));
    this->run(filters, second);
    expect_codes(this->codes_of(second, layout),
                 {cv::Mat(6, 10, CV_32FC1, cv::Scalar((16 * layout.level()) + 2)),
                  cv::Mat(3, 5, CV_32FC2, cv::Scalar::all(128 * layout.level()))});
  });
}

TYPED_TEST(YuvFilters, ARegionLeavesTheRestOfEveryPlaneAlone) {
  this->for_each_layout({"invert"}, [this](Filters& filters, const YuvLayout& layout) {
    const YuvCodes codes = random_codes({20, 10}, layout, 8);
    const auto planes = this->planes_of(codes, layout);
    const cv::Rect luma(6, 2, 8, 4);
    const cv::Rect chroma(3, 1, 4, 2);
    this->run(filters, planes(luma));
    const YuvCodes inverse = inverse_of(codes, layout);
    inverse.y(luma).copyTo(codes.y(luma));
    inverse.uv(chroma).copyTo(codes.uv(chroma));
    expect_codes(this->codes_of(planes, layout), codes);
  });
}

TYPED_TEST(YuvFilters, AFiltersRegionChangesOnlyTheSamplesThatCoverIt) {
  const cv::Rect luma(45, 19, 30, 12);
  const cv::Rect chroma(22, 9, 16, 7);
  const cv::Rect unshared_chroma(23, 10, 14, 5);
  for (const std::string spec : {"invert:", "gaussian:size=7,", "sobel:", "pixelate:size=6,"}) {
    Filters everywhere({spec});
    this->for_each_layout({spec + "region=30x12+45+19"}, [&](Filters& filters,
                                                             const YuvLayout& layout) {
      const YuvCodes codes = random_codes({136, 48}, layout, 9);
      const YuvCodes whole = this->filtered(everywhere, codes, layout);
      const YuvCodes actual = this->filtered(filters, codes, layout);
      // Sobel's chroma is filtered with the neighbouring pixels', which are now unchanged.
      const cv::Rect compared = spec == "sobel:" ? cv::Rect(24, 11, 12, 3) : unshared_chroma;
      expect_codes({actual.y(luma), actual.uv(compared)}, {whole.y(luma), whole.uv(compared)}, 1);
      actual.y(luma).copyTo(codes.y(luma));
      actual.uv(chroma).copyTo(codes.uv(chroma));
      expect_codes(actual, codes);
    });
  }
}

TYPED_TEST(YuvFilters, ARegionOfAnImageCanMoveAndMustTouchIt) {
  Filters filters({"box:size=3,region=3x3+0+0"});
  Filters everywhere({"box:size=3"});
  for (const int type : {CV_8UC1, CV_8UC3, CV_8UC4, CV_16UC3, CV_32FC1}) {
    for (const cv::Rect box : {cv::Rect(70, 21, 9, 5), cv::Rect(-4, 30, 11, 99)}) {
      cv::Mat expected = noise_mat({130, 40}, type, 10);
      const auto image = this->put(expected.clone());
      const auto whole = this->put(expected.clone());
      filters.set_region(0, box);
      this->run(filters, image);
      this->run(everywhere, whole);
      const cv::Rect inside = box & cv::Rect(0, 0, 130, 40);
      this->fetch(whole)(inside).copyTo(expected(inside));
      EXPECT_TRUE(agrees(this->fetch(image), expected)) << cv::typeToString(type) << box;
    }
  }
  EXPECT_EQ(filters.steps()[0].region, cv::Rect(0, 30, 7, 99));
  EXPECT_THAT([&] { this->run(filters, this->put(noise_mat({8, 30}, CV_8UC4, 11))); },
              is_refused_for("box: region 7x99+0+30 is outside the 8x30 picture"));
  EXPECT_THAT([&] { filters.set_region(0, cv::Rect(-9, 0, 9, 9)); }, is_refused_for("no pixel"));
  filters.set_region(0, std::nullopt);
  EXPECT_FALSE(filters.steps()[0].region.has_value());
}

TEST(YuvPlanesApi, NameWhatIsWrongWithThreePlanesOrADepth) {
  using Planes = YuvPlanes<cv::Mat>;
  const cv::Mat y(4, 6, CV_8UC1);
  const cv::Mat half(2, 3, CV_8UC1);
  EXPECT_THAT([&] { Planes::planar(y, half, y); },
              is_refused_for("goes with U and V planes of 3x2 CV_8UC1, not 6x4"));
  EXPECT_THAT([&] { Planes::planar(y, half, half).uv(); }, is_refused_for("call u() and v()"));
  EXPECT_THAT([&] { Planes(y, cv::Mat(2, 3, CV_8UC2)).v(); }, is_refused_for("call uv()"));
  EXPECT_THAT([&] { Planes::planar(y, half, half).with_depth(10); },
              is_refused_for("have 8 significant bits, not 10"));
}

}  // namespace
}  // namespace blitlens::test
