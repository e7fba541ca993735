// The CPU's row kernels, with each instruction set that both the build and this machine have.
#include <algorithm>
#include <array>
#include <cstdint>
#include <functional>
#include <limits>
#include <string>
#include <utility>
#include <vector>

#include <blitlens/filters.hpp>
#include <fmt/format.h>
#include <gtest/gtest.h>
#include <hwy/targets.h>
#include <opencv2/imgproc.hpp>

#include "core/backends/common/pass.hpp"
#include "core/backends/cpu/backend.hpp"
#include "core/backends/cpu/float_kernels.hpp"
#include "core/backends/cpu/separable.hpp"
#include "core/backends/cpu/services.hpp"
#include "core/backends/cpu/simd/row_kernels.hpp"
#include "core/image/mat.hpp"
#include "core/image/working_format.hpp"
#include "core/process/processor.hpp"
#include "tests/support/pictures.hpp"
#include "tests/support/reference.hpp"
#include "tests/support/reference_analyses.hpp"

namespace blitlens::test::cpu_simd {
namespace {

/// Runs `check` once with each instruction set, and returns their names, the best first.
std::vector<std::string> with_each_instruction_set(const std::function<void()>& check) {
  std::vector<std::string> names;
  // The lowest bit is the best set.
  for (std::int64_t sets = hwy::SupportedTargets(); sets != 0; sets &= sets - 1) {
    hwy::SetSupportedTargetsForTest(sets);
    if (const std::string name = cpu::row_kernels().instruction_set;
        std::ranges::count(names, name) == 0) {
      names.push_back(name);
      SCOPED_TRACE(name);
      check();
    }
  }
  hwy::SetSupportedTargetsForTest(0);
  return names;
}

/// Noise with an odd number of samples between its rows. Each plane's allocation ends with its last
/// sample, so that ASan finds any access beyond it.
class Noise {
 public:
  explicit Noise(const PictureFormat& format, unsigned seed = 1) : picture_{format} {
    const Frame frame = noise_frame(format, seed, std::size_t{3} * format.pixel.sample_bytes());
    for (int i = 0; i < format.pixel.plane_count(); ++i) {
      const Plane<HostAddress>& plane = std::get<HostPicture>(frame.picture).planes.at(i);
      const auto [row_bytes, rows] = format.extent(i);
      bytes_.at(i) = {plane.start, plane.row(rows - 1) + row_bytes};
      picture_.planes.at(i) = {bytes_.at(i).data(), plane.pitch};
    }
    original_ = bytes_;
  }
  Noise(const Noise&) = delete;
  Noise& operator=(const Noise&) = delete;

  ~Noise() {
    for (int i = 0; i < picture_.format.pixel.plane_count(); ++i) {
      const std::uint8_t* now = bytes_.at(i).data();
      const std::uint8_t* before = original_.at(i).data();
      const std::size_t pitch = picture_.planes.at(i).pitch;
      const auto [row_bytes, rows] = picture_.format.extent(i);
      for (std::size_t row = 0; row < (rows - 1) * pitch; row += pitch) {
        EXPECT_TRUE(std::equal(now + row + row_bytes, now + row + pitch, before + row + row_bytes))
            << "the padding of " << describe(picture_.format) << " was written";
      }
    }
  }

  const HostPicture& picture() const { return picture_; }
  HostPixels pixels(int plane = 0) const { return picture_.plane_view(plane); }
  cv::Mat mat(int plane = 0) const { return as_mat(picture_, plane); }

 private:
  HostPicture picture_;
  std::array<std::vector<std::uint8_t>, max_planes> bytes_;
  std::array<std::vector<std::uint8_t>, max_planes> original_;
};

constexpr PixelFormat i420{Layout::planar, {2, 2}};
constexpr PixelFormat p010{Layout::semi_planar, {2, 2}, 10, 6};

/// Narrower than a vector, and around multiples of every vector's length.
constexpr auto row_test_sizes =
    std::to_array<Size>({{1, 1}, {2, 3}, {7, 2}, {16, 4}, {33, 5}, {63, 3}, {259, 6}});

double one_code(const PixelFormat& pixel) {
  return pixel.is_float ? 1e-5 : 1.0 / ((1 << pixel.depth) - 1);
}

void expect_filter(const Noise& source, const std::string& spec, double tolerance) {
  const PictureFormat& format = source.picture().format;
  const Filter filter = Filter::parse(spec);
  const Operation operation = passes_for({filter}).back().operation;
  const ExactImage expected = reference::filtered(ExactImage(source.mat()), filter);
  with_each_instruction_set([&] {
    const Noise target(format, 2);
    cpu::Stream stream;
    const FloatImage image = FloatImage::of(format.pixel, format.size);
    cpu::Backend::launch(float_call::filter(operation, image, false), {.source = source.pixels()},
                         target.pixels(), stream);
    EXPECT_EQ(first_mismatch(ExactImage(target.mat()), expected, tolerance), "")
        << spec << " in " << describe(format);
  });
}

/// Compares a call's vectorised form with the kernel source that the GPUs run.
void expect_as_shared_kernel(const PictureFormat& format, const FloatCall& call,
                             cpu::Backend::Operands operands) {
  const Noise expected(format, 2);
  operands.planes = &expected.picture();
  cpu::run_items(call, operands, expected.pixels());
  with_each_instruction_set([&] {
    const Noise target(format, 2);
    operands.planes = &target.picture();
    cpu::Stream stream;
    cpu::Backend::launch(call, operands, target.pixels(), stream);
    for (int plane = 0; plane < format.pixel.plane_count(); ++plane) {
      EXPECT_LE(cv::norm(target.mat(plane), expected.mat(plane), cv::NORM_INF),
                1 << format.pixel.shift)
          << "plane " << plane << " of " << describe(format) << ", " << format.size.width
          << " wide";
    }
  });
}

TEST(CpuSimd, UsesTheBestInstructionSetAndHasOlderOnes) {
  const std::vector<std::string> names = with_each_instruction_set([] {});
  EXPECT_EQ(cpu::row_kernels().instruction_set, names.front());
#if defined(__x86_64__) && !defined(__SSSE3__)
  if (cv::checkHardwareSupport(CV_CPU_AVX2)) {
    ASSERT_EQ(names.size(), 3);
    EXPECT_EQ(names[0], "AVX2");
    EXPECT_EQ(names[1], "SSSE3");
  }
#endif
}

TEST(CpuSimd, SeparableFiltersMatchTheirDefinitions) {
  for (const PixelFormat& pixel : {rgba8, rgba16, grey16, rgba32f, grey32f}) {
    // Smaller than the windows, higher than a tile, and wider than a tile.
    for (const Size size : {Size{1, 1}, Size{2, 7}, Size{3, 160}, Size{37, 5}, Size{1027, 2}}) {
      const Noise source({pixel, size});
      for (const char* spec : {"gaussian:size=3,sigma=0.8", "gaussian:size=31", "box:size=5",
                               "gaussian:size=63,sigma=20", "box:size=9", "box:size=63"}) {
        expect_filter(source, spec, one_code(pixel));
      }
      expect_filter(source, "dilate:size=3", 0);
      expect_filter(source, "erode:size=11", 0);
    }
  }
}

TEST(CpuSimd, EightBitBlursRoundToANeighbouringLevelAtEverySize) {
  const Noise source({rgba8, {19, 6}});
  cv::Mat levels = source.mat();
  levels.setTo(0);  // black and white give the largest errors from rounded weights
  levels(cv::Rect(3, 1, 9, 3)).setTo(255);
  for (int size = 3; size <= ops::Gaussian::max_size; size += 2) {
    for (const double sigma : {0.05, 0.4, size / 6.0, 32.0}) {
      expect_filter(source, fmt::format("gaussian:size={},sigma={}", size, sigma), 0.9 / 255);
    }
    expect_filter(source, fmt::format("box:size={}", size), 0.7 / 255);
  }
}

TEST(CpuSimd, MetricsMatchTheirDefinition) {
  Processor processor;
  for (const PixelFormat& pixel : {nv12, p010, PixelFormat{Layout::rgb}, rgba16}) {
    const PictureFormat format{pixel, {150, 18}};
    const DistortedPair pair(format, 1);
    const Frame frame =
        with_reference(frame_of(pair.original, format), frame_of(pair.distorted, format));
    const Metrics expected = reference::metrics(pair.original, pair.distorted, pixel);
    with_each_instruction_set([&] {
      EXPECT_EQ(metrics_mismatch(*processor.analyse(frame, {Analysis::metrics}).metrics, expected),
                "")
          << describe(pixel);
    });
  }
}

TEST(CpuSimd, BlursKeepEveryFlatLevel) {
  with_each_instruction_set([] {
    for (const ops::LineWeights& weights :
         {ops::Gaussian::make(3, 0.01).weights, ops::Gaussian::make(31, 0).weights,
          ops::Gaussian::make(63, 32).weights, ops::Box::make(7).weights,
          ops::Box::make(63).weights}) {
      for (std::uint8_t i = 0; i < 64; ++i) {
        Rgba flat{i, static_cast<std::uint8_t>(i + 64), static_cast<std::uint8_t>(i + 128),
                  static_cast<std::uint8_t>(i + 192)};
        Rgba blurred{};
        cpu::blur(*weights.whole, storage_of(rgba8), {{flat.data(), flat.size()}, {1, 1}},
                  {{blurred.data(), blurred.size()}, {1, 1}});
        EXPECT_EQ(blurred, flat) << weights.whole->size() << " taps";
      }
    }
  });
}

TEST(CpuSimd, DilatesAndErodesAtEverySize) {
  const PictureFormat format{grey16, {70, 101}};
  const Noise source(format);
  const Noise target(format);
  for (int radius = 1; radius <= kernels::largest_morphology_radius; ++radius) {
    const bool erodes = radius % 2 == 0;
    cv::Mat expected;
    cv::morphologyEx(source.mat(), expected, erodes ? cv::MORPH_ERODE : cv::MORPH_DILATE,
                     cv::Mat::ones((2 * radius) + 1, (2 * radius) + 1, CV_8U));
    with_each_instruction_set([&] {
      target.mat().setTo(0);
      cpu::dilate_or_erode(radius, erodes, storage_of(grey16), source.pixels(), target.pixels());
      EXPECT_EQ(cv::norm(target.mat(), expected, cv::NORM_INF), 0) << "radius " << radius;
    });
  }
}

TEST(CpuSimd, NanAndInfinityReachExactlyTheirWindows) {
  using Limits = std::numeric_limits<float>;
  const Noise source({grey32f, {75, 24}});
  cv::Mat_<float> values = source.mat();
  values(11, 12) = Limits::quiet_NaN();
  values(0, 40) = Limits::infinity();
  values(23, 74) = -Limits::infinity();
  for (const char* spec : {"gaussian:size=9,sigma=2", "box:size=15", "dilate:size=3",
                           "erode:size=5", "dilate:size=13", "erode:size=17"}) {
    expect_filter(source, spec, 1e-5);
  }
}

TEST(CpuSimd, BlursThePlanesOfYuv) {
  for (const PixelFormat& pixel : {nv12, p010}) {
    const PictureFormat format{pixel, {301, 9}};
    const Noise source(format);
    const double step = 1 << pixel.shift;
    for (const ops::LineWeights& weights :
         {ops::Gaussian::make(21, 0).weights, ops::Box::make(11).weights}) {
      for (const int plane : {0, 1}) {
        const std::vector<float>& taps = plane == 1 ? *weights.halved : *weights.whole;
        cv::Mat exact;
        cv::sepFilter2D(source.mat(plane), exact, CV_64F, taps, taps);
        with_each_instruction_set([&] {
          const Noise target(format, 2);
          cpu::blur(taps, FloatImage::of_plane(format, plane).storage, source.pixels(plane),
                    target.pixels(plane));
          cv::Mat actual;
          target.mat(plane).convertTo(actual, CV_64F);
          EXPECT_LT(cv::norm(actual, exact, cv::NORM_INF), step) << describe(pixel);
          EXPECT_EQ(cv::countNonZero(target.mat(plane).reshape(1) & (step - 1)), 0);
        });
      }
    }
  }
}

TEST(CpuSimd, ConvertsYuvToRgba) {
  using enum Layout;
  for (const PixelFormat& pixel :
       {nv12, i420, p010, PixelFormat{planar, {2, 1}, 12}, PixelFormat{planar, {1, 1}, 8, 0, true},
        PixelFormat{planar, {4, 1}}, PixelFormat{semi_planar, {2, 2}, 16}}) {
    for (const Size size : row_test_sizes) {
      const Noise source(
          {pixel, size, {.siting = size.height == 3 ? Siting::centre : Siting::left}});
      const ExactImage expected = reference::signal({.picture = source.picture()}).clipped();
      const PixelFormat& working = pixel.depth == 8 ? rgba8 : rgba16;
      with_each_instruction_set([&] {
        const Noise target({working, size});
        if (working == rgba8) {
          cpu::convert(source.picture(), target.pixels());
        } else {
          cpu::yuv_to_rgba16(source.picture(), target.pixels());
        }
        EXPECT_EQ(first_mismatch(ExactImage(target.mat()), expected, 0.55 * one_code(working)), "")
            << describe(pixel);
      });
    }
  }
}

TEST(CpuSimd, ConvertsRgbaToYuv) {
  for (const PixelFormat& working : {rgba8, rgba16}) {
    for (const Size size : row_test_sizes) {
      const Noise source({working, size});
      const Size larger{size.width + 3, size.height + 2};
      for (const PictureFormat& format :
           {PictureFormat{nv12, size}, PictureFormat{p010, larger, {.siting = Siting::top_left}},
            PictureFormat{i420, size, {.range = Range::full, .siting = Siting::bottom}},
            PictureFormat{{Layout::planar, {1, 1}, 16}, size},
            PictureFormat{{Layout::planar, {2, 1}, 10}, larger}}) {
        expect_as_shared_kernel(format,
                                float_call::to_planes(FloatImage::of(working, size), format),
                                {.source = source.pixels()});
      }
    }
  }
}

TEST(CpuSimd, Scales) {
  const Size from{41, 9};
  const Noise source({rgba8, from});
  for (const Size to : {Size{1, 1}, Size{13, 4}, Size{67, 11}}) {
    const FloatCall call =
        float_call::resample(Resampling(from, {}, to), FloatImage::of(rgba8, from), to);
    expect_as_shared_kernel({rgba8, to}, call, {.source = source.pixels()});
  }
}

TEST(CpuSimd, Deinterlaces) {
  for (const PixelFormat& pixel : {nv12, p010}) {
    for (const Size size : row_test_sizes) {
      const PictureFormat format{pixel, size};
      const Noise previous(format, 3);
      const Noise current(format, 4);
      const Noise next(format, 5);
      for (const kernels::FieldChoice field :
           {kernels::FieldChoice{0, 0, 1}, {1, 1, 1}, {0, 1, 0}}) {
        expect_as_shared_kernel(format, float_call::deinterlace(format, 0, field),
                                {current.pixels(), previous.pixels(), nullptr, next.pixels()});
      }
    }
  }
}

TEST(CpuSimd, MixesChannelsAndFramesExactly) {
  const PictureFormat format{rgba8, {67, 3}};
  const Noise source(format);
  const Noise previous(format, 2);
  const ExactImage before(previous.mat());
  with_each_instruction_set([&] {
    for (const auto& [spec, levels] : {std::pair{"grayscale", 0.51}, {"difference", 1e-6}}) {
      const Filter filter = Filter::parse(spec);
      EXPECT_EQ(first_mismatch(
                    ExactImage(cpu::process(source.picture(), {filter}, &previous.picture())),
                    reference::filtered(ExactImage(source.mat()), filter, &before), levels / 255),
                "");
    }
  });
}

TEST(CpuSimd, FiltersAnImageInPlaceAndInARegion) {
  for (const char* spec : {"gaussian:size=31", "gaussian:size=31,region=70x5+61+3",
                           "box:size=9,region=1x1+0+0", "erode:size=17,region=9x40+135+2"}) {
    with_each_instruction_set([&] {
      const cv::Mat image = Noise({rgba8, {141, 11}}).mat().clone();
      const ExactImage expected = reference::filtered(ExactImage(image), Filter::parse(spec));
      Filters({spec}).run(image);
      EXPECT_EQ(first_mismatch(ExactImage(image), expected, one_code(rgba8)), "") << spec;
    });
  }
}

}  // namespace
}  // namespace blitlens::test::cpu_simd
