#include "core/filters/filter.hpp"

#include <gmock/gmock.h>

#include "core/base/error.hpp"

namespace blitlens {
namespace {

using testing::ElementsAre;

std::string complaint_about(std::string_view spec) {
  try {
    return "accepted as " + Filter::parse(spec).spec();
  } catch (const Error& error) {
    return error.what();
  }
}

TEST(Filter, ReadsValuesInAnyOrderAndDefaultsTheRest) {
  EXPECT_EQ(Filter::parse("gaussian:sigma=2.5,size=31").spec(), "gaussian:size=31,sigma=2.5");
  EXPECT_EQ(Filter::parse("gaussian:sigma=1e1").spec(), "gaussian:size=15,sigma=10");
  EXPECT_EQ(Filter::parse("invert").spec(), "invert");
}

TEST(Filter, TakesAnyCaseSpacingAndSpelling) {
  for (const auto& [typed, meant] :
       {std::pair("Gaussian", "gaussian"),
        {" GAUSSIAN : Size = 3 , sigma=\u00a01 , ", "gaussian:size=3,sigma=1"},
        {"greyscale", "grayscale"},
        {"bilateral:sigma-colour=9", "bilateral:sigma_color=9"},
        {"levels:brightness=\u221212", "levels:brightness=-12"},
        {"threshold:type=Binary-Inv", "threshold:type=binary_inv"}}) {
    EXPECT_EQ(Filter::parse(typed), Filter::parse(meant)) << typed;
  }
}

TEST(Filter, AKeyGivenTwiceIsAnError) {
  EXPECT_EQ(complaint_about("gaussian:size=3,sigma=1,Size=5"), "gaussian: 'size' is given twice");
  EXPECT_EQ(complaint_about("kernel:file=a.cl, file=b.cl"), "kernel: 'file' is given twice");
}

TEST(Filter, ReadsAndWritesARegion) {
  Filter filter = Filter::parse("box: Region = 64 X 36 + 10 + 5 ,size=3");
  EXPECT_EQ(filter.region(), Rect(10, 5, {64, 36}));
  EXPECT_EQ(filter.spec(), "box:size=3,region=64x36+10+5");
  filter.reset();
  EXPECT_EQ(filter, Filter::parse("box:region=64\u00d736+10+5"));
  EXPECT_FALSE(filter.is_outside({11, 6}));
  EXPECT_TRUE(filter.is_outside({10, 6}));
  EXPECT_THROW(filter.set_region(Rect{-1, 0, {4, 4}}), Error);
}

TEST(Filter, SaysWhatIsWrongWithARegion) {
  for (const std::string text : {"", "64x36", "64x36+1", "64x36+1+2+3", "6.5x3+1+2", "64:36:1:2",
                                 "x3+1+2", "4294967297x3+1+2", "64x36+1+2px"}) {
    EXPECT_EQ(complaint_about("invert:region=" + text),
              "invert: region must be WxH+X+Y in whole pixels, such as 640x360+100+50, not '" +
                  text + "'");
  }
  EXPECT_THAT(complaint_about("invert:region=4x4-1+2"), testing::HasSubstr("negative"));
  EXPECT_THAT(complaint_about("invert:region=0x4+1+2"), testing::HasSubstr("at least 1 pixel"));
  EXPECT_THAT(complaint_about("invert:region=1x1+0+0,region=2x2+0+0"),
              testing::HasSubstr("'region' is given twice"));
  EXPECT_THAT(complaint_about("invert:regoin=1x1+0+0"), testing::HasSubstr("mean 'region'?"));
}

TEST(Filter, EveryDefaultIsValidAndReadsBack) {
  for (const FilterKind& kind : filter_catalogue()) {
    EXPECT_EQ(Filter::parse(Filter(kind).spec()), Filter(kind)) << kind.name;
  }
}

TEST(Filter, ErrorsSayWhatIsAccepted) {
  EXPECT_THAT(complaint_about("blur"),
              testing::MatchesRegex("there is no filter 'blur'; there are gaussian, .*, kernel"));
  EXPECT_EQ(complaint_about("gaussian:radius=3"),
            "gaussian has no parameter 'radius'; it has size, sigma");
  EXPECT_EQ(complaint_about("invert:x=1"), "invert has no parameter 'x'; it has none");
  for (const std::string value : {"4", "1", "65", "5.5", "-3", "", "3x", "nan", "inf"}) {
    EXPECT_EQ(complaint_about("gaussian:size=" + value),
              "gaussian: size must be an odd number from 3 to 63, not '" + value + "'");
  }
}

TEST(Filter, SuggestsTheNearestValidName) {
  for (const auto& [spec, nearest] : {std::pair("gausian", "gaussian"),
                                      {"SOBL", "sobel"},
                                      {"gray", "grayscale"},
                                      {"kernal:file=a.cl", "kernel"},
                                      {"gaussian:szie=3", "size"},
                                      {"threshold:type=binary-in", "binary_inv"}}) {
    EXPECT_THAT(complaint_about(spec),
                testing::HasSubstr(fmt::format("(did you mean '{}'?)", nearest)));
  }
}

TEST(Filter, ReadsAndWritesAChoiceByName) {
  EXPECT_THAT(Filter::parse("threshold:type=tozero").spec(), testing::HasSubstr("type=tozero"));
  EXPECT_EQ(
      complaint_about("threshold:type=2"),
      "threshold: type must be one of binary, binary_inv, trunc, tozero, tozero_inv, not '2'");
}

TEST(Filter, SmallBlursWithNoSigmaHaveOpenCvsFixedTaps) {
  const ops::Gaussian gaussian = ops::Gaussian::make(3, 0);
  const auto taps = std::span(gaussian.taps.at).first(3);
  EXPECT_THAT(std::vector(taps.begin(), taps.end()), ElementsAre(0.5, 0.25, 0));
}

}  // namespace
}  // namespace blitlens
