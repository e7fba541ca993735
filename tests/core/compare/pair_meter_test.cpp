// Tests the conversions that bring two pictures to one format, on each backend.
#include "core/compare/pair_meter.hpp"

#include <cmath>

#include <gmock/gmock.h>

#include "tests/core/process/each_backend.hpp"
#include "tests/support/reference_analyses.hpp"

namespace blitlens::test {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

constexpr Size metered_size{48, 32};
constexpr PixelFormat full_chroma{Layout::planar};
constexpr PixelFormat half_chroma{Layout::planar, {2, 2}};

/// Waves from `low` to `high` in each plane, the same at every size.
ComponentValues waves_for(const PictureFormat& format, double low = 60, double high = 190) {
  ComponentValues planes;
  const int count = format.pixel.layout == Layout::grey ? 1 : 3;
  for (int plane = 0; plane < count; ++plane) {
    const Size size = plane > 0 ? format.chroma_size() : format.size;
    cv::Mat_<double>& values = planes.emplace_back(size.height, size.width);
    for (int y = 0; y < size.height; ++y) {
      for (int x = 0; x < size.width; ++x) {
        const double wave =
            std::sin(plane + (5 * (x + 0.5) / size.width)) * std::cos(4 * (y + 0.5) / size.height);
        values(y, x) = std::round(std::lerp(low, high, (wave + 1) / 2));
      }
    }
  }
  return planes;
}

ComponentValues each_plane(ComponentValues planes, const auto& change) {
  for (std::size_t index = 0; cv::Mat_<double> & plane : planes) {
    cv::Mat changed = change(plane, index++);
    plane = changed.clone();
  }
  return planes;
}

ComponentValues rounded_line(const ComponentValues& planes, const auto& line) {
  return each_plane(planes, [&](const cv::Mat& plane, std::size_t index) {
    cv::Mat whole;
    cv::Mat(line(plane, index)).convertTo(whole, CV_32S);
    return cv::Mat(cv::Mat_<double>(whole));
  });
}

class CommonFormats : public OnEachBackend {
 protected:
  static void TearDownTestSuite() {
    meter().reset();
    OnEachBackend::TearDownTestSuite();
  }
  static std::optional<PairMeter>& meter() {
    static std::optional<PairMeter> shared;
    return shared;
  }

  /// The PSNR of each plane, or 999 where they are equal.
  std::vector<double> psnr_between(const Frame& a, const Frame& b) {
    std::optional<PairMeter>& shared = meter();
    PairMeter& used =
        shared ? *shared : shared.emplace(DeviceChoice{}, ColourOverride{}, Cores::all);
    used.processor().configure(*GetParam().backend, FilterChain{});
    std::vector<double> psnr;
    planes_.clear();
    for (const Metrics::Component& component : used.measure(a, b).components) {
      psnr.push_back(component.psnr().value_or(999));
      planes_ += component.name;
    }
    EXPECT_EQ(planes_, used.common_format_of(a, b).planes);
    said_ = used.common_format_of(a, b).description;
    return psnr;
  }

  static auto all_above(double decibels) { return testing::Each(testing::Gt(decibels)); }
  static auto all_equal() { return testing::Each(999); }

  std::string planes_;
  std::vector<std::string> said_;
};

TEST_P(CommonFormats, MissingTagsAreTakenFromTheOtherPicture) {
  const PixelFormat deep{Layout::planar, {2, 2}, 10};
  const PictureFormat untagged{
      deep, metered_size, {.matrix = Matrix::bt601, .matrix_is_assumed = true}};
  const PictureFormat tagged{
      deep,
      metered_size,
      {.matrix = Matrix::bt2020, .transfer = Transfer::pq, .primaries = Primaries::bt2020}};
  const ComponentValues values = waves_for(untagged, 200, 700);
  EXPECT_THAT(psnr_between(frame_of(values, untagged), frame_of(values, tagged)), all_equal());
  EXPECT_THAT(said_, IsEmpty());

  Frame sdr = frame_of(values, {deep, metered_size, {.primaries = Primaries::bt709}});
  sdr.coding.codes.transfer = 1;
  EXPECT_THAT(psnr_between(frame_of(values, tagged), sdr), testing::Each(testing::Lt(30)));
  EXPECT_THAT(said_, testing::Contains("A is tone-mapped from pq to sRGB, as it is shown"));
  EXPECT_EQ(planes_, "rgb");
}

TEST_P(CommonFormats, TurningAndWideningLoseNothing) {
  // Noise over all codes, most of which lie outside RGB.
  const PictureFormat upright{half_chroma, metered_size};
  ComponentValues values = waves_for(upright);
  for (cv::Mat_<double>& plane : values) {
    cv::RNG(1).fill(plane, cv::RNG::UNIFORM, 0, 255);
  }
  values = rounded_line(values, [](const cv::Mat& plane, std::size_t) { return plane; });
  const ComponentValues stored = each_plane(values, [](const cv::Mat& plane, std::size_t) {
    cv::Mat turned;
    cv::rotate(plane, turned, cv::ROTATE_90_COUNTERCLOCKWISE);
    return turned;
  });
  Frame turned = frame_of(stored, {nv12, metered_size.transposed()});
  turned.presentation.orientation = {.transpose = true, .flip_x = true};
  EXPECT_THAT(psnr_between(frame_of(values, upright), turned), all_equal());
  EXPECT_THAT(said_, ElementsAre("B is turned upright"));

  const auto times = [&](double factor) {
    return rounded_line(values, [=](const cv::Mat& plane, std::size_t) { return plane * factor; });
  };
  const Frame deep = frame_of(times(4), {{Layout::planar, {2, 2}, 10}, metered_size});
  EXPECT_THAT(psnr_between(turned, deep), all_equal());
  EXPECT_THAT(said_, ElementsAre("A is turned upright", "A is widened from 8 to 10 bits"));
  EXPECT_THAT(psnr_between(deep, frame_of(values, upright)), all_equal());

  const ComponentValues colours = waves_for({full_chroma, metered_size}, 0, 255);
  const auto as_rgb = [&](double factor, const PixelFormat& pixel) {
    return frame_of(each_plane(colours, [=](const cv::Mat& plane,
                                            std::size_t) { return cv::Mat(plane * factor); }),
                    {pixel, metered_size, {.range = Range::full}});
  };
  const Frame bytes = as_rgb(1, {Layout::bgr});
  EXPECT_THAT(psnr_between(bytes, as_rgb(257, {Layout::rgb, {1, 1}, 16})), all_equal());
  EXPECT_THAT(psnr_between(
                  bytes, as_rgb(1 / 255.0, {.layout = Layout::gbr, .depth = 32, .is_float = true})),
              all_above(120));
  EXPECT_THAT(said_, ElementsAre("A is converted from RGB 8-bit to RGB 32-bit float"));
}

TEST_P(CommonFormats, RangeAndGreyKeepTheirSamplesApart) {
  const PictureFormat limited{half_chroma, metered_size};
  const ComponentValues values = waves_for(limited, 16, 235);
  const ComponentValues expanded =
      rounded_line(values, [](const cv::Mat& plane, std::size_t index) {
        return index == 0 ? (plane - 16) * (255 / 219.0) : ((plane - 128) * (255 / 224.0)) + 128;
      });
  const Frame a = frame_of(values, limited);
  EXPECT_THAT(
      psnr_between(a, frame_of(expanded, {half_chroma, metered_size, {.range = Range::full}})),
      all_equal());
  EXPECT_THAT(said_, ElementsAre("B is converted from full to limited range"));

  const Frame grey =
      frame_of({expanded[0]}, {{Layout::grey}, metered_size, {.range = Range::full}});
  EXPECT_THAT(psnr_between(a, grey), ElementsAre(testing::Gt(65)));
  EXPECT_THAT(said_, ElementsAre("Only luma is compared, since B is grey",
                                 "A is converted from limited to full range"));
}

TEST_P(CommonFormats, ThePoorerPictureIsBroughtUp) {
  const auto waves = [](const PixelFormat& pixel, Size size) {
    const PictureFormat format{pixel, size, {.siting = Siting::centre}};
    return frame_of(waves_for(format), format);
  };
  const Frame rich = waves(full_chroma, metered_size);
  EXPECT_THAT(psnr_between(waves(half_chroma, metered_size), rich),
              ElementsAre(999, testing::Gt(44), testing::Gt(44)));
  EXPECT_THAT(said_, ElementsAre("A is converted from YUV 4:2:0 8-bit to YUV 4:4:4 8-bit"));
  EXPECT_THAT(psnr_between(rich, waves(full_chroma, {33, 22})), all_above(48));
  EXPECT_THAT(said_, ElementsAre("B is scaled from 33x22 to 48x32"));
  EXPECT_THAT(psnr_between(waves(full_chroma, {24, 32}), rich), all_above(46));
  EXPECT_THAT(said_, ElementsAre("A is scaled from 24x32 to 48x32, which changes its shape"));
}

TEST_P(CommonFormats, MatricesAndRgbAgreeOnAColour) {
  const auto flat = [](const std::vector<double>& codes, const PixelFormat& pixel, Matrix matrix) {
    ComponentValues values;
    for (const double code : codes) {
      values.emplace_back(metered_size.height, metered_size.width, code);
    }
    return frame_of(values, {pixel, metered_size, {.matrix = matrix}});
  };
  // The yellow of 75% colour bars.
  const Frame in_709 = flat({168, 44, 136}, full_chroma, Matrix::bt709);
  EXPECT_THAT(psnr_between(in_709, flat({162, 44, 142}, full_chroma, Matrix::bt601)),
              all_above(48));
  EXPECT_THAT(said_, ElementsAre("B is converted from the bt601 to the bt709 matrix"));
  EXPECT_THAT(psnr_between(in_709, flat({191, 191, 0, 7}, {Layout::rgba}, Matrix::bt709)),
              all_above(48));
  EXPECT_THAT(said_, ElementsAre("Only B has alpha, which is left out",
                                 "A is converted from YUV 4:4:4 8-bit to RGB 8-bit"));
}

INSTANTIATE_TEST_SUITE_P(On, CommonFormats, backends_without_gl(), backend_name);

}  // namespace
}  // namespace blitlens::test
