#include <type_traits>

#include "blitlens/gl_interop.hpp"
#include "tests/core/api/memory_fixtures.hpp"

namespace blitlens::test {
namespace {

// Mixing up memory types must not compile.
static_assert(!std::is_constructible_v<cuda::View, cv::Mat>);
static_assert(!std::is_constructible_v<cuda::View, cv::UMat>);
static_assert(!std::is_constructible_v<cuda::View, opencl::View>);
static_assert(!std::is_constructible_v<opencl::View, cv::Mat>);
static_assert(!std::is_constructible_v<opencl::View, uchar*, cv::Size, int, std::size_t>);
static_assert(!std::is_constructible_v<cuda::Planes, cuda::View, cv::Mat>);

template <class Surface>
concept FiltersOnCuda =
    requires(Filters filters, Surface surface) { filters.run(surface, cudaStream_t{}); };
static_assert(FiltersOnCuda<cv::cuda::GpuMat> && !FiltersOnCuda<cv::Mat> &&
              !FiltersOnCuda<cv::UMat>);

template <class Mapping>
concept GivesAView = requires { std::declval<Mapping>().view({1, 1}, CV_8U, 1); };
static_assert(GivesAView<cuda::GlBuffer::Mapping&> && GivesAView<opencl::GlBuffer::Mapping&>);
static_assert(!GivesAView<cuda::GlBuffer::Mapping>, "it would be unmapped at once");
static_assert(!GivesAView<cuda::GlImage::Mapping&> && !GivesAView<opencl::GlImage::Mapping&>);

template <class... Types>
constexpr bool are_move_only = ((std::movable<Types> && !std::copy_constructible<Types>) && ...);
static_assert(are_move_only<cuda::GlBuffer, cuda::GlImage, opencl::GlBuffer, opencl::GlImage>);

TEST(Wrap, KeepsItsOwnerUntilTheLastRegionHasGone) {
  auto bytes = std::make_shared<std::vector<uchar>>(100, 7);
  const std::weak_ptr watch = bytes;
  uchar* start = bytes->data();
  cv::Mat mat = wrap(start, {4, 5}, CV_8UC4, 20, std::exchange(bytes, nullptr));
  cv::Mat region = mat(cv::Rect(1, 2, 2, 2));
  EXPECT_EQ(region.data, start + 44);
  mat.create(9, 9, CV_8U);  // releases the wrapped memory, and allocates normally
  EXPECT_EQ(cv::sum(region.getUMat(cv::ACCESS_READ))[0], 4 * 7);
  EXPECT_FALSE(watch.expired());
  region.release();
  EXPECT_TRUE(watch.expired());
}

TEST(Views, RefuseInvalidArgumentsWithoutADevice) {
  std::vector<uchar> bytes(64);
  EXPECT_THAT(
      [&] { wrap(bytes.data(), {4, 2}, CV_8UC4, 15, {}); },
      is_refused_for("a pitch of 15 bytes is shorter than a row of 4x2 CV_8UC4, which takes 16"));
  EXPECT_THAT([&] { wrap(bytes.data(), {4, 2}, CV_16UC1, 9, {}); },
              is_refused_for("whole samples"));
  EXPECT_THAT([&] { wrap(bytes.data(), {4, -2}, CV_8U, 4, {}); }, is_refused_for("is empty"));
  EXPECT_THAT([] { wrap(nullptr, {4, 2}, CV_8U, 4, {}); }, is_refused_for("null"));
  EXPECT_THAT([&] { cuda::View(bytes.data(), {1920, 1080}, CV_8UC3, 2048); },
              is_refused_for("if this is NV12, it is not three channels"));
  EXPECT_THAT([] { cuda::View(cv::cuda::GpuMat{}); }, is_refused_for("is empty"));
  EXPECT_THAT([] { opencl::View(cv::UMat{}); }, is_refused_for("is empty"));
}

TEST(YuvPlanes, RefuseWhatIsNotNv12OrP010) {
  using Planes = YuvPlanes<cv::Mat>;
  const cv::Mat surface(12, 8, CV_8UC1);
  EXPECT_THAT([] { Planes::split(cv::Mat(12, 8, CV_8UC3), {8, 8}, 8); },
              is_refused_for("not three channels"));
  EXPECT_THAT([&] { Planes::split(surface, {8, 8}, 6); }, is_refused_for("would overlap"));
  EXPECT_THAT([&] { Planes::split(surface, {8, 8}, 9); }, is_refused_for("has no room"));
  EXPECT_THAT([&] { Planes(surface, cv::Mat(6, 8, CV_8UC1)); },
              is_refused_for("goes with a UV plane of 4x6 CV_8UC2"));
  const Planes odd = Planes::split(surface, {7, 7}, 8);
  EXPECT_EQ(odd(cv::Rect(2, 4, 5, 3)).uv().size(), cv::Size(3, 2));
  EXPECT_THAT([&] { odd(cv::Rect(1, 0, 5, 2)); }, is_refused_for("have to be even"));
  EXPECT_THAT([&] { odd(cv::Rect(0, 0, 2, 3)); }, is_refused_for("have to be even"));
  EXPECT_THAT([&] { odd(cv::Rect(0, 0, 8, 2)); }, is_refused_for("does not lie within 7x7"));
}

template <class MemoryFixture>
class DeviceViews : public MemoryFixture {};
using Devices = testing::Types<OnOpenCl, OnCuda>;
TYPED_TEST_SUITE(DeviceViews, Devices, );

TYPED_TEST(DeviceViews, RegionsOfRegionsAreTheSamePixelsAsAMats) {
  const cv::Mat pixels = noise_mat({37, 23}, CV_16UC3, 1);
  const cv::Rect outer(5, 3, 32, 20);
  const cv::Rect inner(2, 9, 30, 11);
  const auto view = this->put(pixels);
  EXPECT_TRUE(agrees(this->fetch(view(outer)(inner)), pixels(outer)(inner)));
  EXPECT_TRUE(agrees(this->fetch(view(outer).reshape(2)), pixels(outer).reshape(2)));
  EXPECT_THAT([&] { view(outer)(outer); }, is_refused_for("does not lie within 32x20"));
  EXPECT_THAT([&] { view.reshape(2); }, is_refused_for("cannot be pixels of 2"));
}

TYPED_TEST(DeviceViews, ASurfaceSplitsIntoItsPlanes) {
  for (const int type : {CV_8UC1, CV_16UC1}) {
    const cv::Mat surface = noise_mat({40, 48}, type, 2);
    const auto planes =
        YuvPlanes<typename TestFixture::View>::split(this->put(surface), {33, 27}, 32);
    EXPECT_TRUE(agrees(this->fetch(planes.y()), surface(cv::Rect(0, 0, 33, 27))));
    EXPECT_TRUE(agrees(this->fetch(planes.uv()), surface(cv::Rect(0, 32, 34, 14)).reshape(2)));
  }
}

}  // namespace
}  // namespace blitlens::test
