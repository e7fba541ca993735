// Compares every filter on every strategy with the equivalent OpenCV call. Where OpenCV rounds or
// has no equivalent, the reference is the filter's definition in double precision.

#include <cmath>

#include <opencv2/imgproc.hpp>

#include "core/backends/cpu/backend.hpp"
#include "tests/support/conformance.hpp"
#include "tests/support/reference.hpp"

namespace blitlens::test {
namespace {

using Expectation = std::function<Image(const Image&)>;
using OpenCvCall = std::function<void(const cv::Mat& in, cv::Mat& out)>;

cv::Mat mat_of(Image& image) {
  return {image.size().height, image.size().width, CV_8UC4, image.view().plane.start};
}

Expectation on_rgba(const OpenCvCall& call) {
  return [call](Image input) {
    Image output(input.size());
    cv::Mat result;
    call(mat_of(input), result);
    result.copyTo(mat_of(output));
    return output;
  };
}

/// An expectation that applies `call` to the RGB channels and leaves alpha unchanged.
Expectation on_rgb(const OpenCvCall& call) {
  return on_rgba([call](const cv::Mat& in, cv::Mat& out) {
    cv::Mat colours;
    cv::Mat result;
    cv::cvtColor(in, colours, cv::COLOR_RGBA2RGB);
    call(colours, result);
    out = in.clone();
    cv::mixChannels(result, out, {0, 0, 1, 1, 2, 2});
  });
}

Expectation difference_from(Image before, double gain) {
  cv::Mat colours;
  cv::cvtColor(mat_of(before), colours, cv::COLOR_RGBA2RGB);
  return on_rgb([=](const cv::Mat& in, cv::Mat& out) {
    cv::absdiff(in, colours, out);
    out *= gain;
  });
}

Expectation laplacian_times(double gain) {
  return on_rgb([=](const cv::Mat& in, cv::Mat& out) {
    cv::Mat signed_levels;
    cv::Laplacian(in, signed_levels, CV_32F);
    cv::convertScaleAbs(signed_levels, out, gain);
  });
}

/// Every stencil filter in the catalogue: with its defaults, and with each parameter in turn at its
/// minimum and maximum.
FilterChain stencils_across_their_ranges() {
  FilterChain filters;
  for (const FilterKind& kind : filter_catalogue()) {
    const Filter plain(kind);
    if (!std::holds_alternative<ops::StencilKernel>(kind.prepare(plain.values()))) {
      continue;
    }
    filters.push_back(plain);
    for (std::size_t i = 0; i < kind.parameters.size(); ++i) {
      filters.emplace_back(plain).set(i, kind.parameters[i].minimum);
      filters.emplace_back(plain).set(i, kind.parameters[i].maximum);
    }
  }
  return filters;
}

class FilterConformance : public EachStrategyOnNoise {
 protected:
  /// Checks the filter `spec` at many sizes, within `levels`. The frames are RGBA, so that the
  /// filter's input is known exactly.
  static void expect_filter(const std::string& spec, int levels, const Expectation& expected) {
    use(GetParam(), {spec});
    std::vector sizes(awkward_sizes.begin(), awkward_sizes.end());
    // These sizes are near two tiles of a separable filter.
    sizes.insert(sizes.end(), {{481, 17}, {448, 97}});
    // OpenCV recompiles its kernels for nearly every size, which takes seconds on a CPU OpenCL
    // device.
    if (GetParam()->backend == &opencv_backend &&
        !pipeline().prober().traits_of(opencl_backend).is_gpu) {
      sizes = {{1, 1}, {3, 5}, {130, 67}};
    }
    for (const Size size : sizes) {
      const Frame frame = next_frame({rgba, size}, 12);
      EXPECT_TRUE(is_within(levels, render(frame), expected(reference::convert(frame))))
          << spec << " at " << size.width << "x" << size.height;
    }
  }

  /// The window sizes to test, each of which has its own kernel. cuda-texture tests every odd size
  /// up to `largest`. The other strategies test only `sample`, as OpenCL takes a second per kernel.
  static std::vector<int> every_size_in_cuda(int largest, std::vector<int> sample) {
    if (GetParam()->id == "cuda-texture") {
      sample.clear();
      for (int size = 3; size <= largest; size += 2) {
        sample.push_back(size);
      }
    } else if (GetParam()->backend->memory == Memory::opencl &&
               !pipeline().prober().traits_of(opencl_backend).is_gpu) {
      // A CPU OpenCL device takes nearly a minute for the largest size.
      std::ranges::replace(sample, largest, 15);
    }
    return sample;
  }
};

TEST_P(FilterConformance, Gaussian) {
  const auto blur = [](int size, double sigma) {
    return [=](const Image& image) { return reference::gaussian(image, size, sigma); };
  };
  expect_filter("gaussian:size=3,sigma=0.8", 1, blur(3, 0.8));
  expect_filter("gaussian:size=9,sigma=2", 1, blur(9, 2));
  expect_filter("gaussian:size=31,sigma=1", 1, blur(31, 1));
  expect_filter("gaussian:size=31", 1, blur(31, 5));  // sigma follows OpenCV's default rule
  expect_filter("gaussian:size=63,sigma=20", 1, blur(63, 20));
  for (const int size : every_size_in_cuda(63, {31})) {
    expect_filter(fmt::format("gaussian:size={}", size), 1,
                  on_rgba([=](const cv::Mat& in, cv::Mat& out) {
                    in.convertTo(out, CV_32F);  // with 8-bit input, OpenCV rounds its weights
                    cv::GaussianBlur(out, out, {size, size}, 0);
                    out.convertTo(out, CV_8U);
                  }));
  }
  expect_filter("gaussian:size=9", 2, on_rgba([](const cv::Mat& in, cv::Mat& out) {
                  cv::GaussianBlur(in, out, {9, 9}, 0);
                }));
}

TEST_P(FilterConformance, Box) {
  for (const int size : every_size_in_cuda(63, {3, 11, 63})) {
    expect_filter(
        fmt::format("box:size={}", size), 1,
        on_rgba([=](const cv::Mat& in, cv::Mat& out) { cv::blur(in, out, {size, size}); }));
  }
}

TEST_P(FilterConformance, BlursLeaveWhiteAndBlackAsTheyAre) {
  for (const int level : {0, 255}) {
    const Frame frame = next_frame({rgba, {70, 70}});
    std::fill_n(std::get<HostPicture>(frame.picture).planes[0].start, frame.format().bytes(),
                level);
    use(GetParam(), {"box:size=63", "gaussian:size=63", "gaussian:size=3", "bilateral"});
    EXPECT_TRUE(is_within(0, render(frame), reference::convert(frame)));
  }
}

TEST_P(FilterConformance, Median) {
  for (const int size : {3, 5}) {
    expect_filter(fmt::format("median:size={}", size), 0,
                  on_rgba([=](const cv::Mat& in, cv::Mat& out) { cv::medianBlur(in, out, size); }));
  }
}

TEST_P(FilterConformance, DilateAndErode) {
  for (const int size : every_size_in_cuda(31, {3, 7, 31})) {
    const cv::Mat square = cv::getStructuringElement(cv::MORPH_RECT, {size, size});
    // In a wide window, the extreme of plain noise is nearly always 0 or 255, which would hide a
    // wrong window. A picture of sparse specks is therefore tested too.
    for (const bool erodes : {false, true}) {
      const std::string spec = fmt::format("{}:size={}", erodes ? "erode" : "dilate", size);
      const Expectation expected = on_rgba([&](const cv::Mat& in, cv::Mat& out) {
        cv::morphologyEx(in, out, erodes ? cv::MORPH_ERODE : cv::MORPH_DILATE, square);
      });
      expect_filter(spec, 0, expected);
      const Frame specks = next_frame({rgba, {500, 90}});
      const std::span bytes(std::get<HostPicture>(specks.picture).planes[0].start,
                            specks.format().bytes());
      for (std::size_t i = 0; i < bytes.size(); ++i) {
        bytes[i] = i % 1009 == 0 ? bytes[i] : 128;
      }
      EXPECT_TRUE(is_within(0, render(specks), expected(reference::convert(specks)))) << spec;
    }
  }
}

TEST_P(FilterConformance, Bilateral) {
  std::vector settings{std::tuple(9, 50.0, 3.0)};
  // OpenCV passes the colour weight to its OpenCL kernel with only six decimals, which is too few
  // for a large colour sigma.
  if (GetParam()->id != "opencv-umat") {
    settings.insert(settings.end(), {{3, 255, 0.5}, {15, 150, 100}, {5, 1, 0.1}});
  }
  for (const auto& [size, colour, space] : settings) {
    expect_filter(
        fmt::format("bilateral:size={},sigma_color={},sigma_space={}", size, colour, space), 1,
        on_rgb([=](const cv::Mat& in, cv::Mat& out) {
          cv::bilateralFilter(in, out, size, colour, space);
        }));
  }
}

TEST_P(FilterConformance, Sharpen) {
  for (const float a : {1.0F, 0.3F, 4.0F}) {
    expect_filter(fmt::format("sharpen:amount={}", a), 1,
                  on_rgb([=](const cv::Mat& in, cv::Mat& out) {
                    cv::filter2D(in, out, -1, cv::Matx33f(0, -a, 0, -a, 1 + (4 * a), -a, 0, -a, 0));
                  }));
  }
}

TEST_P(FilterConformance, Sobel) {
  expect_filter("sobel", 1, [](const Image& image) { return reference::sobel(image, 1); });
  expect_filter("sobel:gain=0.25", 1,
                [](const Image& image) { return reference::sobel(image, 0.25); });
}

TEST_P(FilterConformance, Laplacian) {
  expect_filter("laplacian", 0, laplacian_times(1));
  expect_filter("laplacian:gain=0.2", 1, laplacian_times(0.2));
}

TEST_P(FilterConformance, EveryStencilMatchesTheCpu) {
  const FilterChain filters = stencils_across_their_ranges();
  ASSERT_FALSE(filters.empty());
  for (const Filter& filter : filters) {
    expect_filter(filter.spec(), 1, [&](Image input) {
      Image output(input.size());
      cpu::Stream stream;
      cpu::Backend::apply(std::get<ops::StencilKernel>(filter.kind()->prepare(filter.values())),
                          input.view(), output.view(), stream);
      return output;
    });
  }
}

TEST_P(FilterConformance, AStencilRunsInOrderInAChain) {
  use(GetParam(), {"invert", "laplacian", "laplacian", "invert"});
  const Expectation laplacian = laplacian_times(1);
  const Frame frame = next_frame({rgba, {131, 75}});
  const Image twice = laplacian(laplacian(reference::invert(reference::convert(frame))));
  EXPECT_TRUE(is_within(0, render(frame), reference::invert(twice)));
}

TEST_P(FilterConformance, Grayscale) {
  expect_filter("grayscale", 0, on_rgb([](const cv::Mat& in, cv::Mat& out) {
                  cv::cvtColor(in, out, cv::COLOR_RGB2GRAY);
                  cv::cvtColor(out, out, cv::COLOR_GRAY2RGB);
                }));
}

TEST_P(FilterConformance, Invert) {
  expect_filter("invert", 0, reference::invert);
}

TEST_P(FilterConformance, Threshold) {
  for (const int type : {cv::THRESH_BINARY, cv::THRESH_BINARY_INV, cv::THRESH_TRUNC,
                         cv::THRESH_TOZERO, cv::THRESH_TOZERO_INV}) {
    const auto names = Filter::parse("threshold").parameters().back().choices;
    expect_filter(
        fmt::format("threshold:level=90,maximum=200,type={}", names[type]), 0,
        on_rgb([=](const cv::Mat& in, cv::Mat& out) { cv::threshold(in, out, 90, 200, type); }));
  }
}

TEST_P(FilterConformance, Levels) {
  expect_filter("levels", 0, [](const Image& image) { return image; });
  expect_filter("levels:brightness=-20,contrast=1.5,gamma=2.2", 1,
                on_rgb([](const cv::Mat& in, cv::Mat& out) {
                  cv::Mat unit;
                  in.convertTo(unit, CV_64F, 1.5 / 255, 0.5 - (1.5 * 0.5) - (20.0 / 255));
                  cv::pow(cv::max(unit, 0), 1 / 2.2, unit);
                  unit.convertTo(out, CV_8U, 255);
                }));
  for (const double saturation : {0.3, 4.0}) {
    expect_filter(fmt::format("levels:saturation={}", saturation), 1,
                  on_rgb([=](const cv::Mat& in, cv::Mat& out) {
                    cv::cvtColor(in, out, cv::COLOR_RGB2GRAY);
                    cv::cvtColor(out, out, cv::COLOR_GRAY2RGB);
                    cv::addWeighted(in, saturation, out, 1 - saturation, 0, out);
                  }));
  }
}

TEST_P(FilterConformance, FusedFiltersGiveTheLevelsOfSeparateOnes) {
  const std::array specs{
      "levels:contrast=1.7,saturation=2.5", "invert",    "threshold:level=40,type=tozero",
      "levels:gamma=0.6,saturation=0.4",    "grayscale", "levels:saturation=3,gamma=2"};
  const Frame frame = next_frame({nv12, {131, 75}}, 3);
  use(GetParam());
  Image separately = render(frame);
  FilterChain chain;
  for (const char* spec : specs) {
    use(GetParam(), {spec});
    separately = render(
        {.picture = HostPicture::packed({rgba, separately.size()}, separately.view().plane.start)});
    chain.push_back(Filter::parse(spec));
    pipeline().configure({GetParam(), chain});
    EXPECT_TRUE(is_within(0, render(frame), separately)) << "up to " << spec;
  }
  EXPECT_EQ(kernel_names(), std::vector<std::string_view>{"convert+6 filters"});
}

TEST_P(FilterConformance, DifferenceUsesThePreviousFrameInAnyOrder) {
  for (const Size size : {Size{1, 1}, Size{130, 67}}) {
    std::vector frames{next_frame({rgba, size})};
    while (frames.size() < 8) {
      frames.push_back(following(frames.back()));
    }
    // The previous frame must also pass through the filters that precede the difference filter.
    use(GetParam(), {"median", "invert", "difference:gain=2", "invert"});
    const auto ahead = [](const Frame& frame) {
      return reference::invert(on_rgba([](const cv::Mat& in, cv::Mat& out) {
        cv::medianBlur(in, out, 3);
      })(reference::convert(frame)));
    };
    for (int last = -2; const int n : {0, 1, 2, 2, 6, 7, 5, 4, 0, 3}) {
      const Expectation difference = difference_from(ahead(frames[std::max(n - 1, 0)]), 2);
      EXPECT_TRUE(is_within(0, render(frames[n]), reference::invert(difference(ahead(frames[n])))))
          << n;
      const bool was_run_twice = std::exchange(last, n) != n - 1 && n > 0;
      EXPECT_EQ(kernel_names().size(), was_run_twice ? 6 : 3) << n;
    }
  }
}

TEST_P(FilterConformance, DifferenceDiscardsHistoryFromOtherSettingsOrSizes) {
  const Frame first = next_frame({rgba, {40, 30}});
  const Frame second = following(first);
  use(GetParam(), {"invert", "difference"});
  render(first);
  use(GetParam(), {"difference"});
  const Image plain = reference::convert(second);
  EXPECT_TRUE(is_within(0, render(second), difference_from(reference::convert(first), 1)(plain)));

  Frame resized = next_frame({rgba, {30, 40}});
  resized.previous = std::make_shared<Frame>(second);
  const Image alone = reference::convert(resized);
  EXPECT_TRUE(is_within(0, render(resized), difference_from(alone, 1)(alone)));
}

INSTANTIATE_TEST_SUITE_P(Each, FilterConformance, testing::ValuesIn(all_strategies()),
                         strategy_name);

}  // namespace
}  // namespace blitlens::test
