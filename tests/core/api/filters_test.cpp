// Tests filters on formats other than RGBA, with a separate target, and with changing parameters.
#include <opencv2/imgproc.hpp>

#include "tests/core/api/memory_fixtures.hpp"

namespace blitlens::test {
namespace {

template <class MemoryFixture>
class FilterSurfaces : public MemoryFixture {};
using SurfaceFixtures = testing::Types<OnHost, OnOpenCl, OnCuda>;
TYPED_TEST_SUITE(FilterSurfaces, SurfaceFixtures, );

cv::Mat converted(const cv::Mat& image, int code) {
  cv::Mat result;
  cv::cvtColor(image, result, code);
  return result;
}

cv::Mat dilated(const cv::Mat& image, int size) {
  cv::Mat result;
  cv::dilate(image.clone(), result, cv::Mat::ones(size, size, CV_8U));
  return result;
}

TYPED_TEST(FilterSurfaces, GreyAndBgrRegionsAreFilteredInPlaceAndNothingBesideThem) {
  Filters filters({"dilate:size=3", "invert"});
  for (const int type : {CV_8UC1, CV_8UC3}) {
    // The regions cover aligned and unaligned rows, with whole and partial groups of four pixels.
    for (const cv::Rect& region :
         {cv::Rect(0, 0, 140, 21), {4, 1, 131, 9}, {1, 2, 7, 5}, {139, 20, 1, 1}}) {
      const cv::Mat pixels = noise_mat({140, 21}, type, 1);
      const auto surface = this->put(pixels);
      this->run(filters, surface(region));
      const cv::Mat expected = pixels.clone();
      cv::bitwise_not(dilated(pixels(region), 3), expected(region));
      EXPECT_TRUE(agrees(this->fetch(surface), expected)) << region << " of type " << type;
    }
  }
}

TYPED_TEST(FilterSurfaces, TheChannelOrderDecidesWhichChannelIsRed) {
  Filters grey({"grayscale"});
  const auto expect_grey = [&](int type, std::optional<ChannelOrder> order, int code) {
    const cv::Mat pixels = noise_mat({37, 5}, type, 2);
    const auto target = this->put(cv::Mat(pixels.size(), CV_8UC1));
    this->run(grey, {this->put(pixels), order}, target);
    EXPECT_TRUE(agrees(this->fetch(target), converted(pixels, code))) << code;
  };
  expect_grey(CV_8UC3, {}, cv::COLOR_BGR2GRAY);
  expect_grey(CV_8UC3, ChannelOrder::rgb, cv::COLOR_RGB2GRAY);
  expect_grey(CV_8UC4, {}, cv::COLOR_RGBA2GRAY);
  expect_grey(CV_8UC4, ChannelOrder::bgr, cv::COLOR_BGRA2GRAY);
}

TYPED_TEST(FilterSurfaces, AnEmptyChainConvertsAndLeavesTheSourceAlone) {
  Filters none(std::vector<std::string>{});
  const cv::Mat rgba = noise_mat({37, 5}, CV_8UC4, 3);
  const auto source = this->put(rgba);
  const auto expect_conversion = [&](int type, ChannelOrder order, int code) {
    const auto target = this->put(cv::Mat(rgba.size(), type));
    this->run(none, source, {target, order});
    EXPECT_TRUE(agrees(this->fetch(target), converted(rgba, code))) << code;
  };
  expect_conversion(CV_8UC4, ChannelOrder::bgr, cv::COLOR_RGBA2BGRA);
  expect_conversion(CV_8UC3, ChannelOrder::bgr, cv::COLOR_RGBA2BGR);
  expect_conversion(CV_8UC3, ChannelOrder::rgb, cv::COLOR_RGBA2RGB);
  expect_conversion(CV_8UC1, ChannelOrder::rgb, cv::COLOR_RGBA2GRAY);
  EXPECT_TRUE(agrees(this->fetch(source), rgba));

  const YuvPlanes red(this->put(cv::Mat(4, 4, CV_8UC1, cv::Scalar(63))),
                      this->put(cv::Mat(2, 2, CV_8UC2, cv::Scalar(102, 240))));
  const auto bgr = this->put(cv::Mat(4, 4, CV_8UC3));
  this->run(none, red, bgr);
  EXPECT_TRUE(agrees(this->fetch(bgr), cv::Mat(4, 4, CV_8UC3, cv::Scalar(0, 0, 255)), 1));
}

TYPED_TEST(FilterSurfaces, TheTargetMayOverlapTheSource) {
  const cv::Mat pixels = noise_mat({600, 70}, CV_8UC4, 4);
  const cv::Rect from(0, 0, 590, 60);
  const cv::Rect to = from + cv::Point(3, 9);
  const auto surface = this->put(pixels);
  Filters invert({"invert"});
  this->run(invert, surface(from), surface(to));
  const cv::Mat expected = pixels.clone();
  cv::bitwise_xor(pixels(from), cv::Scalar(255, 255, 255, 0), expected(to));
  EXPECT_TRUE(agrees(this->fetch(surface), expected));
}

TYPED_TEST(FilterSurfaces, ATargetOfAnotherSizeIsRefused) {
  Filters invert({"invert"});
  EXPECT_THAT(
      [&] {
        this->run(invert, this->put(cv::Mat(4, 8, CV_8UC4)), this->put(cv::Mat(4, 9, CV_8UC4)));
      },
      is_refused_for("the source is 8x4, and the target 9x4"));
}

TYPED_TEST(FilterSurfaces, AChangedParameterAppliesToTheNextRun) {
  const cv::Mat pixels = noise_mat({40, 20}, CV_8UC1, 5);
  const auto source = this->put(pixels);
  const auto target = this->put(pixels);
  Filters filters({"dilate:size=3"});
  for (const int size : {3, 7}) {
    filters.set_parameter(0, "size", size);
    this->run(filters, source, target);
    EXPECT_TRUE(agrees(this->fetch(target), dilated(pixels, size))) << size;
  }
}

TYPED_TEST(FilterSurfaces, HistorySurvivesANewParameterButNotAReset) {
  const auto level = [this](int value) {
    return this->put(cv::Mat(4, 8, CV_8UC1, cv::Scalar(value)));
  };
  Filters filters({"difference:gain=1"});
  const auto change_to = [&](int value) {
    const auto target = level(99);
    this->run(filters, level(value), target);
    return cv::mean(this->fetch(target))[0];
  };
  EXPECT_EQ(change_to(10), 0);
  EXPECT_EQ(change_to(30), 20);
  filters.set_parameter(0, "gain", 2);
  EXPECT_EQ(change_to(35), 10);
  filters.reset_history();
  EXPECT_EQ(change_to(90), 0);
  EXPECT_EQ(change_to(91), 2);
}

using FiltersOnOpenCl = OnOpenCl;

TEST_F(FiltersOnOpenCl, WriteAnImageObject) {
  const cv::Mat bgr = noise_mat({33, 17}, CV_8UC3, 6);
  const auto image_of = [](cl_channel_type type, int width) {
    return opencl::ImageView(
        cl::Image2D(context(), CL_MEM_READ_WRITE, {CL_RGBA, type}, width, 17)());
  };
  const opencl::ImageView image = image_of(CL_UNORM_INT8, 33);
  Filters invert({"invert"});
  invert.run(put(bgr), image, queue());
  cv::Mat written(bgr.size(), CV_8UC4);
  opencl::copy(image, written, queue()).wait();
  EXPECT_TRUE(agrees(written, converted(~bgr, cv::COLOR_BGR2RGBA)));

  EXPECT_THAT([&] { invert.run(put(bgr), image_of(CL_UNORM_INT8, 34), queue()); },
              is_refused_for("the target 34x17"));
  EXPECT_THAT([&] { invert.run(put(bgr), image_of(CL_SIGNED_INT32, 33), queue()); },
              is_refused_for("unsigned bits or of floats"));
}

TEST(FilterParameters, AreListedWithTheirValuesAndLimits) {
  Filters filters({"invert", "gaussian:size=31"});
  filters.set_parameter(1, "sigma", 2.5);
  const std::vector<FilterInfo> steps = filters.steps();
  ASSERT_EQ(steps.size(), 2);
  EXPECT_EQ(steps[1].name, "gaussian");
  const ParameterInfo& size = steps[1].parameters.at(0);
  EXPECT_EQ(std::tie(size.name, size.value, size.maximum, size.step),
            std::tuple("size", 31.0, 63.0, 2));
  EXPECT_EQ(steps[1].parameters.at(1).value, 2.5);

  const std::vector<FilterInfo> all = Filters::available();
  EXPECT_THAT(all, testing::Contains(testing::Field(&FilterInfo::name, "sobel")));
  for (const FilterInfo& filter : all) {
    EXPECT_EQ(Filters({filter.name}).steps().at(0).parameters.size(), filter.parameters.size());
  }
}

TEST(FilterParameters, AMistakeIsNamedAndChangesNothing) {
  Filters filters({"gaussian:size=5"});
  EXPECT_THAT([&] { filters.set_parameter(0, "size", 4); }, is_refused_for("odd"));
  EXPECT_THAT([&] { filters.set_parameter(0, "sigam", 1); },
              is_refused_for("did you mean 'sigma'"));
  EXPECT_THAT([&] { filters.set_parameter(1, "size", 3); }, is_refused_for("there is no step 1"));
  EXPECT_EQ(filters.steps().at(0).parameters.at(0).value, 5);
}

}  // namespace
}  // namespace blitlens::test
