// Tests the histogram, the unfiltered picture and the pixel probe on every strategy.
#include <gmock/gmock.h>

#include "core/backends/cuda/services.hpp"
#include "core/image/annotations.hpp"
#include "core/image/mat.hpp"
#include "tests/support/gl_test.hpp"
#include "tests/support/pictures.hpp"
#include "tests/support/reference.hpp"

namespace blitlens::test {
namespace {

class InspectionConformance : public EachStrategy {
 protected:
  static void inspect(Inspection inspection, std::initializer_list<std::string_view> filters) {
    Settings settings{.strategy = GetParam(), .inspection = inspection};
    std::ranges::transform(filters, std::back_inserter(settings.filters), Filter::parse);
    pipeline().configure(settings);
  }

  static Image original() {
    Image image;
    pipeline().swapchain().show(
        [&](const Swapchain::Shown& showing) { image = showing.original.read(); });
    return image;
  }

  /// Uploads `frame` to CUDA memory, as NVDEC would deliver it. Without CUDA, returns `frame`.
  static Frame resident_if_possible(const Frame& frame) {
    return cuda::drives_gl(pipeline().backends()) ? cuda::upload_frame(pipeline().backends(), frame)
                                                  : frame;
  }
};

TEST_P(InspectionConformance, CountsExactlyWhatTheTexturesHold) {
  unsigned seed = 0;
  for (const Size size : {Size{1, 1}, Size{3, 70}, Size{130, 67}, Size{321, 263}}) {
    const Frame frame = noise_frame({nv12, size}, ++seed, 6);
    inspect({.keeps_original = true, .analyses = {Analysis::histogram}},
            {"sobel:gain=0.125", "invert", "gaussian:size=3"});
    const Image filtered = render(resident_if_possible(frame));
    pipeline().finish();
    EXPECT_TRUE(is_within(1, original(), reference::convert(frame)));
    EXPECT_EQ(*pipeline().analysis_results().histogram, reference::histogram(original(), filtered))
        << size.width;

    inspect({}, {"sobel:gain=0.125", "invert", "gaussian:size=3"});
    EXPECT_TRUE(is_within(0, render(frame), filtered)) << "counting changed the picture";
    pipeline().finish();
    EXPECT_EQ(pipeline().analysis_results().histogram, nullptr);
  }
}

TEST_P(InspectionConformance, HasTheHistogramOfTheNewestOfManyFrames) {
  inspect({.analyses = {Analysis::histogram}}, {});
  for (unsigned seed = 1; seed <= 7; ++seed) {
    pipeline().submit(noise_frame({nv12, {200, 120}}, seed));
  }
  const Image last = pipeline().read_back();
  pipeline().finish();
  EXPECT_EQ(*pipeline().analysis_results().histogram, reference::histogram(last, last));
  EXPECT_FALSE(pipeline().analysis_results().histogram->psnr().has_value());
}

TEST_P(InspectionConformance, BringsOnlyTheCountsToTheHost) {
  const Frame frame = resident_if_possible(noise_frame({nv12, {640, 360}}, 1));
  inspect({}, {"invert"});
  render(frame);
  const std::uint64_t plain = timings().host_bytes();

  inspect({.analyses = {Analysis::histogram}}, {"invert"});
  render(frame);
  EXPECT_LE(timings().host_bytes() - plain, 2 * sizeof(Histogram));

  inspect({.keeps_original = true}, {"invert"});
  render(frame);
  // With NVDEC and a registered strategy, the limit is 0 bytes.
  EXPECT_LE(timings().host_bytes(), 2 * plain);
}

TEST_P(InspectionConformance, ProbesTheSourceAndBothEndsOfTheFilters) {
  inspect({}, {"invert"});
  Frame frame = noise_frame({{Layout::semi_planar, {2, 2}, 10, 6}, {37, 21}}, 5, 6);
  frame.presentation.orientation = {.transpose = true, .flip_x = true};
  const Image after = upright(render(resident_if_possible(frame)), frame.presentation.orientation);
  const Image before = upright(reference::convert(frame), frame.presentation.orientation);
  const auto code = [&](int plane, int index, int y) {
    const std::uint8_t* row = std::get<HostPicture>(frame.picture).planes.at(plane).row(y);
    return static_cast<double>(reinterpret_cast<const std::uint16_t*>(row)[index] >> 6);
  };

  for (const Point seen : {Point{0, 0}, Point{20, 36}, Point{7, 12}, Point{8, 13}, Point{1, 35}}) {
    const PixelReading reading = pipeline().read_pixel(seen).value_or(PixelReading{});
    const int x = seen.y;
    const int y = 20 - seen.x;
    EXPECT_EQ(reading.stored, (Point{x, y}));
    EXPECT_EQ(reading.codes, (std::vector<PixelReading::Code>{{'Y', code(0, x, y)},
                                                              {'U', code(1, x / 2 * 2, y / 2)},
                                                              {'V', code(1, x | 1, y / 2)}}));
    for (std::size_t c = 0; c < 4; ++c) {
      EXPECT_NEAR(reading.after.at(c) * 255 / 1023, after.pixel(seen).at(c), 0.63);
      EXPECT_NEAR(reading.before.at(c) * 255 / 1023, before.pixel(seen).at(c), 0.63);
      EXPECT_NEAR(reading.after.at(c), c < 3 ? 1023 - reading.before.at(c) : 1023, 1);
    }
  }
  EXPECT_FALSE(pipeline().read_pixel({21, 0}).has_value());
}

TEST_P(InspectionConformance, ProbesAndMeasuresFloatsAsTheyAre) {
  constexpr float infinity = std::numeric_limits<float>::infinity();
  const cv::Mat values = (cv::Mat_<float>(2, 3) << 7.5F, -0.25F, 0.06F, NAN, infinity, 0.5F);
  inspect({.analyses = {Analysis::histogram}, .analysed_range = ValueRange{-0.25, 7.5}}, {});
  render(resident_if_possible({as_picture(values, {grey32f, {3, 2}})}));
  pipeline().finish();
  for (int index = 0; index < 6; ++index) {
    const PixelReading reading =
        pipeline().read_pixel({index % 3, index / 3}).value_or(PixelReading{.codes{{}}});
    const auto is_the_value = testing::NanSensitiveDoubleEq(values.at<float>(index));
    EXPECT_THAT(reading.codes.at(0).value, is_the_value);
    EXPECT_THAT(reading.after[1], is_the_value);
  }

  const Histogram& histogram = *pipeline().analysis_results().histogram;
  const Histogram::Channel channel = histogram.all_figures().channels[0];
  EXPECT_EQ(channel.minimum, -0.25);
  EXPECT_EQ(channel.maximum, 7.5);
  EXPECT_EQ(channel.finite_count, 4);
  EXPECT_NEAR(channel.mean(), 7.81 / 4, 1e-6);
  EXPECT_EQ(histogram.rgb[0].at(25), 1);  // 0.5 is 0.75 / 7.75 of the way along
  EXPECT_NEAR(histogram.centre_of(25), 0.5, 7.75 / 510);
}

TEST_P(InspectionConformance, TheProbeGivesEveryDigitOfALabelAndOfAMask) {
  inspect({}, {});
  const auto frame_of = [](const cv::Mat& pixels, const PixelFormat& format) {
    return resident_if_possible({as_picture(pixels, {format, {2, 1}, {.range = Range::full}})});
  };
  std::array<std::int64_t, 2> labels{-3, INT64_MIN + 1};
  std::array<std::uint32_t, 2> classes{0, UINT32_MAX};
  const cv::Mat floats = (cv::Mat_<float>(1, 2) << 0, 0x1p32F);
  Frame frame = frame_of(floats, grey32f);
  frame.annotations = std::make_shared<FrameAnnotations>(FrameAnnotations{
      .mask = frame,
      .picture_integers = {{ElementType::int64, frame_of({1, 2, CV_16UC4, labels.data()}, rgba16)}},
      .mask_integers = {{ElementType::uint32, frame_of({1, 2, CV_8UC4, classes.data()}, rgba8)}}});
  render(frame);
  const PixelReading left = pipeline().read_pixel({0, 0}).value_or(PixelReading{});
  EXPECT_EQ(left.integer, "-3");
  EXPECT_FALSE(left.mask.has_value());
  const PixelReading right = pipeline().read_pixel({1, 0}).value_or(PixelReading{});
  EXPECT_EQ(right.integer, "-9223372036854775807");
  EXPECT_EQ(right.mask.value_or(PixelReading::Mask{}).integer, "4294967295");
}

TEST_P(InspectionConformance, ProbesEachFieldsOwnChroma) {
  inspect({}, {"invert"});
  const Frame frame = noise_frame({nv12, {6, 22}, {.has_field_chroma = true}}, 9);
  render(resident_if_possible(frame));
  const Plane<HostAddress> chroma = std::get<HostPicture>(frame.picture).planes.at(1);
  constexpr std::array chroma_rows{0, 1, 0, 1, 2, 3, 2, 3, 4, 5,  4,
                                   5, 6, 7, 6, 7, 8, 9, 8, 9, 10, 9};
  for (int y = 0; y < 22; ++y) {
    const PixelReading reading = pipeline().read_pixel({2, y}).value_or(PixelReading{});
    EXPECT_EQ(reading.codes.at(1).value, chroma.row(chroma_rows.at(y))[2]) << y;
    EXPECT_NEAR(reading.before[2], 255 - reading.after[2], 1) << y;
  }
}

INSTANTIATE_TEST_SUITE_P(Each, InspectionConformance, testing::ValuesIn(all_strategies()),
                         strategy_name);

TEST(Histogram, GivesPsnrAndTheLargestChange) {
  Histogram histogram;
  histogram.change[0] = 300;
  histogram.change[51] = 100;  // a mean squared error of 25.5 squared
  EXPECT_NEAR(histogram.psnr().value_or(0), 20, 1e-9);
  EXPECT_DOUBLE_EQ(histogram.all_figures().largest_change, 51.0 / 255);
}

}  // namespace
}  // namespace blitlens::test
