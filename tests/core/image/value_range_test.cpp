#include "core/image/value_range.hpp"

#include <cmath>

#include <gtest/gtest.h>

namespace blitlens::test {
namespace {

/// A hundred columns that go from `low` to `high`.
cv::Mat ramp_between(double low, double high, int type) {
  cv::Mat_<double> row(1, 100);
  for (int x = 0; x < row.cols; ++x) {
    row(x) = std::lerp(low, high, x / 99.0);
  }
  cv::Mat ramp;
  cv::repeat(row, 100, 1).convertTo(ramp, type);
  return ramp;
}

TEST(ValueRange, FitsOnlyWhatWouldBeHardToSee) {
  const WorkingFormat words{grey16, {}, 65535};
  const WorkingFormat floats{grey32f, {}, 1};
  struct Case {
    const char* name = "";
    ValueRange values;
    bool needs_fit = false;
    bool is_float = false;
  };
  for (const auto& [name, values, needs_fit, is_float] :
       {Case{"millimetres", {0, 9000}, true},
        {"14 bits", {0, 16383}, true},
        {"centikelvins", {29000, 31000}, true},
        {"a photograph", {2000, 50000}, false},
        {"metres", {0.5, 80}, true, true},
        {"logits", {-1, 1}, true, true},
        {"gradients", {0, 0x1p-20}, true, true},
        {"a slight overshoot", {-0.0625, 1.0625}, false, true}}) {
    const cv::Mat pixels = ramp_between(values.low, values.high, is_float ? CV_32F : CV_16U);
    const WorkingFormat& format = is_float ? floats : words;
    EXPECT_EQ(fitted_range(RangeFit::if_needed, pixels, format),
              needs_fit ? std::optional(values) : std::nullopt)
        << name;
    EXPECT_EQ(fitted_range(RangeFit::always, pixels, format), values) << name;
    EXPECT_EQ(fitted_range(RangeFit::off, pixels, format), std::nullopt) << name;
  }
}

TEST(ValueRange, AnAutomaticFitIgnoresStrayValues) {
  const WorkingFormat words{grey16, {}, 65535};
  cv::Mat depth = ramp_between(1000, 1990, CV_16U);
  depth.rowRange(0, 30) = 65535;
  depth.at<std::uint16_t>(50, 50) = 40000;
  EXPECT_EQ(fitted_range(RangeFit::if_needed, depth, words), (ValueRange{1000, 1990}));
  EXPECT_EQ(fitted_range(RangeFit::always, depth, words), (ValueRange{1000, 65535}));
}

TEST(ValueRange, NeverFitsARangeOfNoWidth) {
  const WorkingFormat floats{grey32f, {}, 1};
  const auto fitted = [&](float value) {
    return fitted_range(RangeFit::always, (cv::Mat_<float>(1, 3) << value, NAN, INFINITY), floats);
  };
  EXPECT_EQ(fitted(0.5F), std::nullopt);
  EXPECT_EQ(fitted(NAN), std::nullopt);
  EXPECT_EQ(fitted(-3), (ValueRange{-6, 0}));
}

}  // namespace
}  // namespace blitlens::test
