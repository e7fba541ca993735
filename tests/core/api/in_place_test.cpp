#include <opencv2/imgproc.hpp>

#include "tests/core/api/memory_fixtures.hpp"
#include "tests/support/shell.hpp"

namespace blitlens::test {
namespace {

template <class MemoryFixture>
class InPlace : public MemoryFixture {};
using MemoryFixtures = testing::Types<OnHost, OnOpenCl, OnCuda>;
TYPED_TEST_SUITE(InPlace, MemoryFixtures, );

/// Blurs `region` in place, in floating point, without reading the pixels around it.
void blur(const cv::Mat& region, int size, double sigma) {
  cv::Mat exact;
  region.convertTo(exact, CV_32F);
  cv::GaussianBlur(exact, exact, {size, size}, sigma);
  exact.convertTo(region, region.type());
}

cv::Mat blanked(const cv::Mat& mat, std::initializer_list<cv::Rect> regions) {
  cv::Mat rest = mat.clone();
  for (const cv::Rect& region : regions) {
    rest(region).setTo(0);
  }
  return rest;
}

TYPED_TEST(InPlace, BlursAPaddedSurfaceToItsLastRowAndNotItsPadding) {
  const cv::Mat allocation = noise_mat({288, 80}, CV_8UC4, 1);
  Filters filters({"gaussian:size=31,sigma=5"});
  for (const cv::Rect& picture : {cv::Rect(0, 0, 261, 75), {13, 7, 150, 41}, {287, 79, 1, 1}}) {
    const auto surface = this->put(allocation);
    this->run(filters, surface(picture));
    const cv::Mat actual = this->fetch(surface);
    const cv::Mat expected = allocation.clone();
    blur(expected(picture), 31, 5);
    EXPECT_TRUE(agrees(actual(picture), expected(picture), 1)) << picture;
    EXPECT_TRUE(agrees(blanked(actual, {picture}), blanked(allocation, {picture}))) << picture;
  }
}

TYPED_TEST(InPlace, APerPixelChainReadsAndWritesTheSurfaceInOnePass) {
  const cv::Mat pixels = noise_mat({301, 43}, CV_8UC4, 2);
  const auto surface = this->put(pixels);
  Filters filters({"invert"});
  this->run(filters, surface);
  EXPECT_TRUE(agrees(this->fetch(surface), pixels ^ cv::Scalar(255, 255, 255, 0)));
}

TYPED_TEST(InPlace, AStencilTreatsARegionAsAWholePicture) {
  const cv::Mat pixels = noise_mat({97, 43}, CV_8UC4, 4);
  const cv::Rect region(13, 7, 50, 21);
  const auto surface = this->put(pixels);
  Filters filters({"laplacian"});
  this->run(filters, surface(region));

  cv::Mat edges;
  cv::Laplacian(pixels(region).clone(), edges, CV_32F);
  const cv::Mat expected = pixels.clone();
  cv::convertScaleAbs(edges, expected(region));
  cv::mixChannels(std::vector{pixels}, std::vector{expected}, std::vector{3, 3});
  EXPECT_TRUE(agrees(this->fetch(surface), expected));
}

TYPED_TEST(InPlace, BlursBothPlanesOfAPaddedYuvSurface) {
  constexpr int uv_row = 80;
  const cv::Size picture(101, 75);
  const ColourTags tags{.matrix = Matrix::bt601, .range = Range::full, .transfer = Transfer::pq};
  Filters filters({"gaussian:size=31,sigma=5"});
  for (const int type : {CV_8UC1, CV_16UC1}) {
    for (const cv::Rect& region : {cv::Rect({}, picture), {20, 10, 62, 65}}) {
      // The colours stay within the RGB gamut, so that blurring in RGB equals blurring the YUV
      // planes.
      const double level = type == CV_8UC1 ? 1 : 256;
      const cv::Mat allocation = (noise_mat({128, 120}, type, 3) / 4) + (96 * level);
      const auto surface = this->put(allocation);
      this->run(filters, YuvPlanes<typename TestFixture::View>::split(surface, picture, uv_row,
                                                                      tags)(region));

      const cv::Mat actual = this->fetch(surface);
      const auto got = YuvPlanes<cv::Mat>::split(actual, picture, uv_row)(region);
      const auto expected = YuvPlanes<cv::Mat>::split(allocation.clone(), picture, uv_row)(region);
      blur(expected.y(), 31, 5);
      blur(expected.uv(), 15, 2.5);
      EXPECT_TRUE(agrees(got.y(), expected.y(), 2 * level)) << region;
      EXPECT_TRUE(agrees(got.uv(), expected.uv(), 4 * level)) << region;
      const cv::Rect chroma(region.x, uv_row + (region.y / 2), 2 * got.uv().cols, got.uv().rows);
      EXPECT_TRUE(agrees(blanked(actual, {region, chroma}), blanked(allocation, {region, chroma})));
    }
  }
}

TYPED_TEST(InPlace, FollowsTheColourTags) {
  const auto grey_of_red = [this](const ColourTags& tags, int y, const cv::Scalar& uv) {
    const YuvPlanes planes(this->put(cv::Mat(4, 4, CV_8UC1, cv::Scalar(y))),
                           this->put(cv::Mat(2, 2, CV_8UC2, uv)), tags);
    Filters filters({"grayscale"});
    this->run(filters, planes);
    return cv::mean(this->fetch(planes.y()))[0];
  };
  // OpenCV converts pure red to the grey value 76.
  EXPECT_NEAR(grey_of_red({Matrix::bt709, Range::limited}, 63, {102, 240}), 81, 1);
  EXPECT_NEAR(grey_of_red({Matrix::bt601, Range::full}, 76, {85, 255}), 76, 1);
}

TYPED_TEST(InPlace, ThePreviousFrameIsThatOfTheLastCall) {
  const cv::Mat first = noise_mat({40, 9}, CV_8UC4, 4);
  const cv::Mat second = noise_mat({40, 9}, CV_8UC4, 5);
  const cv::Scalar colours(255, 255, 255, 0);
  Filters filters = Filters::from_preset(
      write_file("looking back.json",
                 R"({"version": 1, "filters": [{"name": "difference", "parameters": {"gain": 1}},
                                                         {"name": "invert", "on": false}]})"));
  const auto surface = this->put(first);
  const auto next_surface = this->put(second);
  this->run(filters, surface);
  this->run(filters, next_surface);
  cv::Mat change;
  cv::absdiff(first, second, change);
  EXPECT_TRUE(agrees(this->fetch(surface), first & ~cv::Mat(first.size(), CV_8UC4, colours)));
  EXPECT_TRUE(agrees(this->fetch(next_surface) & colours, change & colours));
}

TYPED_TEST(InPlace, RunsAUsersKernelInItsOwnLanguageOnly) {
  const std::string body = R"(, int src_pitch, G uchar* dst, int dst_pitch, int width, int height,
                              int frame, float more, float unused) {
      for (int i = 0; X < width && Y < height && i < 4; ++i)
        dst[Y * dst_pitch + 4 * X + i] = src[Y * src_pitch + 4 * (width - 1 - X) + i] / 2 + more + frame;
    })";
  write_file("mirror.cl", R"(// param unused 7 0 9
    // param more 0 0 9
    #define G global
    #define X get_global_id(0)
    #define Y get_global_id(1)
    kernel void filter(global const uchar* src)" +
                              body);
  write_file("mirror.cu", R"(// param unused 7 0 9
    // param more 0 0 9
    #define G
    #define X (blockIdx.x * blockDim.x + threadIdx.x)
    #define Y (blockIdx.y * blockDim.y + threadIdx.y)
    typedef unsigned char uchar;
    extern "C" __global__ void filter(const uchar* src)" +
                              body);
  const auto chain_in = [](const std::string& language) {
    return Filters({"kernel:more=3,file=" + (scratch_folder() / ("mirror." + language)).string()});
  };
  constexpr bool is_cuda = std::is_same_v<TypeParam, OnCuda>;
  cv::Mat pixels = noise_mat({40, 20}, CV_8UC4, 6) & cv::Scalar::all(254);
  const auto surface = this->put(pixels);
  Filters foreign = chain_in(is_cuda ? "cl" : "cu");
  EXPECT_THAT([&] { this->run(foreign, surface); }, is_refused_for("and this surface is"));
  if constexpr (!std::is_same_v<TypeParam, OnHost>) {
    const cv::Rect region(3, 5, 33, 11);
    Filters own = chain_in(is_cuda ? "cu" : "cl");
    this->run(own, surface(region));
    cv::flip((pixels(region) / 2) + cv::Scalar::all(3), pixels(region), 1);
    EXPECT_TRUE(agrees(this->fetch(surface), pixels));

    // The kernel gets HDR as its signal, since the result goes back into HDR planes.
    const YuvPlanes hdr(this->put(cv::Mat(2, 2, CV_8UC1, cv::Scalar(200))),
                        this->put(cv::Mat(1, 1, CV_8UC2, cv::Scalar::all(128))),
                        {.range = Range::full, .transfer = Transfer::pq});
    this->run(own, hdr);
    EXPECT_EQ(cv::mean(this->fetch(hdr.y()))[0], (200 / 2) + 3 + 1);
  }
}

TYPED_TEST(InPlace, RefusesASurfaceThatItCannotRead) {
  Filters filters({"invert"});
  EXPECT_THAT([&] { this->run(filters, this->put(cv::Mat(8, 8, CV_32SC1))); },
              is_refused_for("this is 8x8 CV_32SC1"));
  const auto bytes = this->put(cv::Mat(8, 36, CV_8U));
  EXPECT_THAT([&] { this->run(filters, bytes(cv::Rect(1, 0, 32, 8)).reshape(4)); },
              is_refused_for("multiples of 4 bytes"));
}

TEST(FiltersApi, NamesWhatIsWrongWithAChain) {
  EXPECT_THAT([] { Filters({"gausian"}); }, is_refused_for("gaussian"));
  EXPECT_THAT([] { Filters({"difference", "difference"}); }, is_refused_for("only one"));
  EXPECT_THAT([] { Filters::from_preset("absent.json"); },
              testing::ThrowsMessage<std::runtime_error>(testing::HasSubstr("absent.json")));
}

}  // namespace
}  // namespace blitlens::test
